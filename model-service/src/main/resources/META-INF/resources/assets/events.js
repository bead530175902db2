/** Handles an event in any element that matches, also in those that htmx brings later. */
export function on(type, selector, handle) {
  document.addEventListener(type, event => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}
