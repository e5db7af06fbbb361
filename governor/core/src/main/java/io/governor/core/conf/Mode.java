package io.governor.core.conf;

/** Whether a rule refuses and delays, or only counts what it would have done. */
public enum Mode {
  ENFORCE,
  DRY_RUN;

  /** The {@code mode} key of a rule's block, or else the mode of the whole conf. */
  public Mode unlessSetIn(Block block) {
    return block.find("mode").map(mode -> mode.choice(Mode.class)).orElse(this);
  }
}
