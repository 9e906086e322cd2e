// Run from the repository's root, so that it covers the daemon's page scripts too.
import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target/', 'daemon/src/page/js/generated/', 'tests/*/dist/', 'tests/*/.venv/'] },
  {
    ...js.configs.recommended,
    files: ['**/*.js', '**/*.jsx'],
    languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
  },
  { files: ['daemon/src/script/prelude.js'], languageOptions: { sourceType: 'script' } },
];
