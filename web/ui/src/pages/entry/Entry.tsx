import type { ComponentChildren } from "preact";
import { useTitle } from "../../components/hooks";
import { LanguageChoice } from "../../components/LanguageChoice";
import { Logo } from "../../components/Logo";

interface Props {
  title: string;
  step?: string;
  text?: string;
  children: ComponentChildren;
}

/** The frame of the screens that come before the workspace. */
export function Entry({ title, step, text, children }: Props) {
  useTitle(title);
  return (
    <main class="entry">
      <div class="entry-card">
        <header>
          <Logo size={44} />
          {step && <p class="caption">{step}</p>}
          <h1>{title}</h1>
          {text && <p>{text}</p>}
        </header>
        {children}
      </div>
      <LanguageChoice />
    </main>
  );
}
