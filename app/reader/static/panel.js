// A frame gets no cookies, so the language is remembered in the storage that the browser keeps for this platform.
const address = new URL(location);
try {
  if (address.searchParams.get("lang")) {
    localStorage.lang = address.searchParams.get("lang");
  } else if (localStorage.lang) {
    address.searchParams.set("lang", localStorage.lang);
    location.replace(address);
  }
} catch {
  // The browser denies storage to frames: the student chooses each time.
}
