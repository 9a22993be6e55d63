package dev.bowyer.examples.dataflash;

import dev.bowyer.examples.dataflash.parser.LogParser;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.SequentialFormat;
import dev.bowyer.sdk.SequentialSource;

/** The {@code dataflash} source. A log has a table for each message name. */
public final class Source extends SequentialSource {
  @Override
  public String shortName() {
    return "dataflash";
  }

  @Override
  public boolean recognises(String name, byte[] head) {
    return LogParser.startsWithDefinition(head);
  }

  @Override
  protected SequentialFormat createFormat(Options options) {
    return (input, tables) -> new LogParser(input, new Decoder(tables)).parseLog();
  }
}
