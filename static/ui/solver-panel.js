/** One solver's card in the playground: its code, and what that printed or raised. */

import { CodeBox } from "./code-box.js";
import { actions, one } from "./dom.js";
import { Output } from "./output.js";

export class SolverPanel {
  /**
   * @param {HTMLElement} element
   * @param {import("../app.js").Page} page
   * @param {{onRun: () => void, onChange: () => void}} listeners
   */
  constructor(element, page, listeners) {
    this.element = element;
    this.side = /** @type {string} */ (element.dataset.side);
    /** @type {string} */
    this.title = one(".caption", element).textContent;
    this.output = new Output(one(".output", element), page.kernel);
    this.box = new CodeBox(one(".code", element), page, listeners);
    actions(element, {
      grow: (button) => {
        button.ariaExpanded = String(element.classList.toggle("grown"));
      },
    });
  }

  /** Brings the end of the output, where an error is, onto the screen. */
  showError() {
    this.output.element.lastElementChild?.scrollIntoView({ block: "nearest" });
  }
}
