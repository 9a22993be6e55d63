package dev.bowyer.sdk;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class OptionTest {
  @Test
  void aSideFileTakesNoDefault() {
    assertThatThrownBy(() -> Option.sideFile("icd", "").withDefault("icd.csv"))
        .hasMessageStartingWith("Option icd names a file, so it has no default.");
  }
}
