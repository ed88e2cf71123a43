import logo from "../logo.svg";

/** A young hawk's wing, whose three feathers make an E. */
export function Logo({ size }: { size: number }) {
  return <img class="logo" src={import.meta.resolve(logo)} alt="" width={size} height={size} />;
}
