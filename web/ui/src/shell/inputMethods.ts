// The keys with which Japanese or Chinese is being composed are the input method's, so no handler of the page gets them.

// Safari ends the composition before the key that ends it, which then has only this to tell it by.
const COMPOSING = 229;

addEventListener(
  "keydown",
  (event) => {
    // The terminal follows a composition by itself.
    if ((event.isComposing || event.keyCode === COMPOSING) && !(event.target as Element).closest(".xterm")) {
      event.stopPropagation();
    }
  },
  { capture: true },
);
