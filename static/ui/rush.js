/**
 * Python's start is bound by the processor. So until the first plot, the page puts off work that
 * nobody is waiting for. The rush ends at once if the reader does anything, or it goes on too long.
 */

const LONGEST_MS = 2500;
const { classList } = document.documentElement;

export function beginRush() {
  classList.add("rush");
  setTimeout(endRush, LONGEST_MS);
  for (const type of ["scroll", "pointerdown", "keydown", "beforeprint"])
    addEventListener(type, endRush, { once: true, capture: true });
}

export function endRush() {
  classList.remove("rush");
  dispatchEvent(new Event("rushend"));
}

/** @param {() => void} task */
export function afterRush(task) {
  if (classList.contains("rush")) addEventListener("rushend", task, { once: true });
  else task();
}
