import type { Person } from "./names";

const MOST = 4;

export function Avatars({ label, people }: { label: string; people: Person[] }) {
  if (!people.length) return null;
  const names = `${label}: ${people.map((person) => person.username).join(", ")}`;
  return (
    <span class="avatars" role="img" aria-label={names} title={names}>
      {people.slice(0, MOST).map(({ id, username }) => (
        <span key={id} class="avatar">
          {[...username][0]}
        </span>
      ))}
      {people.length > MOST && <span class="hint">+{people.length - MOST}</span>}
    </span>
  );
}
