// A box that floats beside an element until Esc or a click elsewhere closes it.

import { fill, h } from "../dom.js";

const GAP_PIXELS = 6;
const ROOM_WANTED_PIXELS = 220;
const TALLEST_PIXELS = 350;

export function popover(label) {
  const element = h("div.popover", { popover: "auto", role: "group", "aria-label": label });
  let anchor;

  function place() {
    const { top, bottom, left } = anchor.getBoundingClientRect();
    const below = innerHeight - bottom;
    const opensDown = below >= Math.min(top, ROOM_WANTED_PIXELS);
    Object.assign(element.style, {
      left: `${Math.min(left, innerWidth - element.offsetWidth - GAP_PIXELS)}px`,
      top: opensDown ? `${bottom + GAP_PIXELS}px` : "auto",
      bottom: opensDown ? "auto" : `${innerHeight - top + GAP_PIXELS}px`,
      maxHeight: `${Math.min(TALLEST_PIXELS, (opensDown ? below : top) - 3 * GAP_PIXELS)}px`,
    });
  }

  element.addEventListener("beforetoggle", ({ newState }) => {
    const opens = newState === "open";
    anchor.ariaCurrent = opens ? "true" : null;
    for (const name of ["scroll", "resize"]) {
      (opens ? addEventListener : removeEventListener)(name, place, { capture: true });
    }
  });

  function show(beside, ...content) {
    element.togglePopover(false);
    anchor = beside;
    fill(element, content).showPopover();
    place();
  }

  return { element, show, hide: () => element.togglePopover(false) };
}
