import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

interface Props {
  accept?: string;
  /** It takes a whole folder. */
  webkitdirectory?: boolean;
  onFiles: (files: File[]) => void;
  /** Renders the button that opens it. */
  children: (open: () => void) => ComponentChildren;
}

export function FileChooser({ onFiles, children, ...options }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        {...options}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          // Or the same file could not be chosen again.
          currentTarget.value = "";
          if (files.length) onFiles(files);
        }}
      />
      {children(() => input.current?.click())}
    </>
  );
}
