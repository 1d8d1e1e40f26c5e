// The form for a new game. A setup is as the program stores it.
const FEN_MEN = /^([kqrbnpKQRBNP1-8]+\/){7}[kqrbnpKQRBNP1-8]+( |$)/;

class SetupForm {
  constructor(form, onChange) {
    Object.assign(this, { form, fields: form.elements });
    form.oninput = () => {
      this.draw();
      onChange();
    };
  }

  // With the choices of the last game, but not its start position.
  reset({ side, level, style, seconds, increment, has_coach: hasCoach }) {
    const { fields } = this, clock = seconds ? `${seconds / 60}+${increment}` : "none";
    const isPreset = [...fields.clock].some((choice) => choice.value === clock);
    fields.side.value = side ? "white" : "black";
    fields.level.value = data.levels.findLastIndex((one) => one <= level);
    fields.clock.value = isPreset ? clock : "other";
    [fields.minutes.value, fields.increment.value] = isPreset ? ["", ""] : [seconds / 60, increment];
    [fields.style.value, fields.coach.checked, fields.fen.value] = [style, hasCoach, ""];
    this.draw();
  }

  draw() {
    const isFull = this.level === data.levels.at(-1), isHuman = this.level <= data.strongestHuman;
    byId("level").textContent = isFull ? "Full strength" : `Level ${this.level}`;
    byId("level-note").textContent = isHuman ? "Plays like people of that Lichess rating" : "Plays like an engine";
    this.fields.level.setAttribute("aria-valuetext", byId("level").textContent);
    byId("own-clock").hidden = this.fields.clock.value !== "other";
    say("refusal", "");
  }

  get level() {
    return data.levels[this.fields.level.value];
  }

  get fen() {
    return this.fields.fen.value.trim();
  }

  get isBlack() {
    return this.fields.side.value === "black";
  }

  // The men to show while the form is open.
  get men() {
    const men = FEN_MEN.test(this.fen) ? menOf(this.fen) : [];
    return men.length === 64 ? men : menOf(data.usual.fen);
  }

  get setup() {
    const { side, style, clock, minutes, increment, coach } = this.fields;
    const written = clock.value === "other" ? [minutes.value, increment.value] : clock.value.split("+");
    const [length, added] = written.map((number) => Number(number) || 0);
    return {
      side: side.value === "random" ? Math.random() < 0.5 : !this.isBlack,
      level: this.level,
      style: style.value,
      seconds: length ? Math.round(60 * length) : null,
      increment: added ?? 0,
      fen: this.fen || data.usual.fen,
      has_coach: coach.checked,
    };
  }
}
