/** There, Enter is the only way to a new line, and the focus brings up a keyboard. */
export const touchScreen = matchMedia("(pointer: coarse)");

/** Also for a card that goes with the user's choice, and would take the focus along. */
export function focusComposer(): void {
  if (!touchScreen.matches) document.querySelector<HTMLElement>(".composer textarea")?.focus();
}
