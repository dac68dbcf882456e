/** Names beside their values. */
export function Facts({ entries }: { entries: (readonly [name: string, value: string])[] }) {
  return (
    <dl class="firewall-facts">
      {entries.map(([name, value]) => (
        <div key={name}>
          <dt class="muted">{name}</dt>
          <dd class="firewall-code">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
