import type { ComponentChildren } from "preact";

interface TableColumn<Row> {
  title: string;
  numeric?: boolean;
  cell: (row: Row) => ComponentChildren;
}

/** The first column names its row. Where the table is too wide, it scrolls by itself. */
export function Table<Row>({ label, columns, rows }: { label: string; columns: TableColumn<Row>[]; rows: Row[] }) {
  const align = ({ numeric }: TableColumn<Row>) => (numeric ? "align-right" : undefined);
  return (
    <div class="card table-scroll" tabindex={0}>
      <table class="table" aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col" class={align(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {columns.map((column, index) =>
                index ? <td class={align(column)}>{column.cell(row)}</td> : <th scope="row">{column.cell(row)}</th>,
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
