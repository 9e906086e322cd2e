// The browser's own spelling of a locale or a time zone, or null for one that it does not know.

/** @param {string} locale */
export function canonicalLocale(locale) {
  try {
    return Intl.DateTimeFormat.supportedLocalesOf(locale.replace(/\..*/, '').replaceAll('_', '-'))[0] ?? null;
  } catch {
    return null;
  }
}

/** @param {string} timeZone */
export function canonicalTimeZone(timeZone) {
  try {
    const name = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    // DevTools takes no offset such as +02:00 in place of a zone.
    return /^[+-]/.test(name) ? null : name;
  } catch {
    return null;
  }
}
