// Controls, and what is invisible or turns the direction of writing. A tab, a line's end and emoji joiners stay.
const DECEPTIVE =
  /(?![\t\n]|\r\n|(?<=\p{Extended_Pictographic}\p{Emoji_Component}?)\u200d)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Spells out the characters with which a text could read otherwise than it runs. */
export function legible(text: string): string {
  return text.replace(DECEPTIVE, (found) => `‹U+${found.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}›`);
}
