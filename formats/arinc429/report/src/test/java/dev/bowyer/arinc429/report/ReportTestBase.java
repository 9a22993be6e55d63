package dev.bowyer.arinc429.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.cli.core.BowyerCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command in this JVM, and parses its page. */
abstract class ReportTestBase {
  static final String MARKUP = "<img src=x>'\"</script>";

  @TempDir Path directory;

  final StringWriter err = new StringWriter();

  int runBowyer(Stream<Object> args) {
    return BowyerCommand.execute(
        new PrintWriter(new StringWriter()),
        new PrintWriter(err),
        null,
        args.map(Object::toString).toArray(String[]::new));
  }

  int runReport(Object... args) {
    return runBowyer(
        Stream.concat(
            Stream.of("report", "--out", directory.resolve("page.html")), Stream.of(args)));
  }

  Document generatePage(Object... args) throws IOException {
    int exitCode = runReport(args);
    assertThat(exitCode).as(err.toString()).isZero();
    return Jsoup.parse(directory.resolve("page.html"));
  }

  static List<String> getTableRows(Element page, String selector) {
    return page.select(selector + " tbody tr").stream()
        .map(row ->
            String.join("|", row.select("td:not(.activity)").stream().map(Element::text).toList()))
        .toList();
  }
}
