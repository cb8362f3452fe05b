const NAMES: Record<string, string> = { "\r": "CR", "\t": "TAB", "\0": "NUL", "\u00a0": "NBSP" };

/** What an eye cannot see or tell from a space, and what reorders text. The joiners inside an emoji are left alone. */
export const HIDDEN_CHARACTER =
  /((?![ \n]|(?<=\p{Extended_Pictographic})\ufe0f|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d\p{Extended_Pictographic})[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/gu;

export function nameOfCharacter(character: string): string {
  return NAMES[character] ?? `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** For places that take only text. The bracket is itself spelt out, so no text can pass for a mark. */
export function spellOutHidden(text: string): string {
  return text.replaceAll("⟦", "⟦U+27E6⟧").replace(HIDDEN_CHARACTER, (character) => `⟦${nameOfCharacter(character)}⟧`);
}
