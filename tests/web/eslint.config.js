// Run from the repository's root, so that it covers the daemon's page scripts too.
import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target/', 'daemon/src/page/js/generated/', 'tests/web/dist/', 'tests/python/.venv/'] },
  {
    ...js.configs.recommended,
    files: ['**/*.js', '**/*.jsx'],
    languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
  },
];
