import { ExternalLink } from "lucide-preact";

export const isWebAddress = (address: string) => /^https?:\/\//i.test(address);

export function Outward({ href, label }: { href: string; label: string }) {
  if (!isWebAddress(href)) return null;
  return (
    <a class="outward" href={href} title={href} target="_blank" rel="noopener noreferrer">
      {label}
      <ExternalLink />
    </a>
  );
}
