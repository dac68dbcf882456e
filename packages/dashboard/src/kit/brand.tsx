export const Brand = () => (
  <span class="brand">
    <img src="/_edge/assets/icon.svg" alt="" width={26} height={26} />
    Selvedge
  </span>
);
