import { ChevronRight, type LucideIcon } from "lucide-preact";
import { Link } from "../../components/Link";

interface Props {
  href: string;
  icon: LucideIcon;
  title: string;
  text: string;
}

/** One of the ways to begin. */
export function Way({ href, icon: Icon, title, text }: Props) {
  return (
    <Link class="card way" href={href}>
      <span class="tile">
        <Icon />
      </span>
      <span>
        <strong>{title}</strong>
        <span class="hint">{text}</span>
      </span>
      <ChevronRight />
    </Link>
  );
}
