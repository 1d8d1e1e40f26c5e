// The bar of each player: the name, the material that is ahead, and the clock.
const TENTHS_BELOW = 20, LOW_SHARE = 1 / 8, LOW_SECONDS = [10, 60];

class PlayerBar {
  name = make("span", {});
  material = make("span", { class: "material" });
  clock = make("span", { class: "clock", role: "timer" });

  constructor(element) {
    element.append(make("span", { class: "who" }, this.name, this.material), this.clock);
  }

  // The men that the side has taken and not lost itself, and its lead in points.
  showMaterial(men, isWhiteSide) {
    const count = (man) => men.filter((one) => one === man).length, pictures = [];
    let lead = 0;
    for (const [black, points] of Object.entries(data.points)) {
      const [own, theirs] = isWhiteSide ? [black.toUpperCase(), black] : [black, black.toUpperCase()];
      const surplus = count(own) - count(theirs);
      for (let shown = 0; shown < surplus; shown++) pictures.push(manPicture(theirs));
      lead += surplus * points;
    }
    this.material.replaceChildren(...pictures, lead > 0 ? make("span", {}, `+${lead}`) : "");
  }

  // Returns whether the time is low.
  showClock(seconds, atStart, isRunning) {
    this.clock.hidden = seconds === null;
    const isLow = seconds !== null && seconds < clamp(atStart * LOW_SHARE, ...LOW_SECONDS);
    const tenths = seconds < TENTHS_BELOW ? `.${Math.floor(seconds * 10) % 10}` : "";
    this.clock.textContent = clockText(seconds) + tenths;
    this.clock.classList.toggle("running", isRunning);
    this.clock.classList.toggle("low", isLow);
    return isLow;
  }
}
