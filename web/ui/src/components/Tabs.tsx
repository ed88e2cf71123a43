import { Link } from "./Link";

interface Props {
  label: string;
  current: string;
  tabs: [href: string, label: string][];
}

/** The parts of a page. Each has its own address, so they are links. */
export function Tabs({ label, current, tabs }: Props) {
  return (
    <div class="tabs" role="group" aria-label={label}>
      {tabs.map(([href, text]) => (
        <Link key={href} class="nav-row" href={href} aria-current={href === current && "page"}>
          {text}
        </Link>
      ))}
    </div>
  );
}
