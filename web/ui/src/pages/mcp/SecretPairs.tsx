import { Plus, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button, IconButton } from "../../components/Button";
import type { Entries } from "../../components/Form";
import { t } from "../../i18n";

type Kind = "env" | "headers";

/** Variables or headers. The daemon never sends a value back, so one that is left empty is kept. */
export function SecretPairs({ kind, stored = [] }: { kind: Kind; stored?: string[] }) {
  const [rows, setRows] = useState(() => stored.map((name, key) => ({ name, key })));
  const add = () => setRows([...rows, { name: "", key: (rows.at(-1)?.key ?? 0) + 1 }]);
  return (
    <fieldset class="field mcp-pairs">
      <legend>{t(`mcp.${kind}`)}</legend>
      {rows.map((row) => (
        <div key={row.key}>
          <input
            class="input mono"
            name={`${kind}Name`}
            aria-label={t("common.name")}
            placeholder={t("common.name")}
            defaultValue={row.name}
            readOnly={!!row.name}
            autocomplete="off"
            spellcheck={false}
            required
          />
          <input
            class="input"
            type="password"
            name={`${kind}Value`}
            aria-label={t("mcp.value")}
            placeholder={t(row.name ? "mcp.kept" : "mcp.value")}
            autocomplete="new-password"
          />
          <IconButton icon={X} label={t("common.remove")} onClick={() => setRows(rows.filter((one) => one !== row))} />
        </div>
      ))}
      <Button icon={Plus} onClick={add}>
        {t(`mcp.${kind}Add`)}
      </Button>
    </fieldset>
  );
}

export function pairsIn(form: Entries, kind: Kind, stored: string[] = []): Record<string, string | null> {
  const values = form.all(`${kind}Value`);
  return Object.fromEntries(
    form.all(`${kind}Name`).map((name, at) => [name.trim(), values[at] || (stored.includes(name) ? null : "")]),
  );
}
