package dev.varve.modelservice.console.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.varve.modelservice.console.DisplayFormats;
import dev.varve.protocol.api.Page;
import dev.varve.protocol.api.Reject;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.regex.Pattern;

/** Writes rejected rows as a CSV file in which a spreadsheet runs no formula. */
final class RejectsCsv {
    static final int CHUNK = 1000;

    /**
     * Where a spreadsheet would start a formula. One that splits at semicolons or tabs does not see this file's
     * quotes, so a cell can also start after those, and after a line break.
     */
    private static final Pattern FORMULA = Pattern.compile("(^|[;\\t\\r\\n])(?=[\\h\"]*+[=+\\-@＝＋－＠])");

    private RejectsCsv() {}

    static void write(LongFunction<Page<Reject>> after, OutputStream out) throws IOException {
        Writer text = new OutputStreamWriter(out, UTF_8);
        text.write('\uFEFF'); // without it, Excel reads the system's code page
        try (CsvWriter csv =
                CsvWriter.builder().quoteStrategy(QuoteStrategies.ALWAYS).build(text)) {
            csv.writeRecord("at", "job", "import", "position", "reason", "data");
            String next = "0";
            while (next != null) {
                Page<Reject> page = after.apply(Long.parseLong(next));
                for (Reject reject : page.items()) {
                    csv.writeRecord(
                            DisplayFormats.time(reject.at()),
                            Long.toString(reject.job()),
                            inert(Objects.toString(reject.importName(), "")),
                            inert(reject.position()),
                            inert(reject.reason()),
                            inert(reject.data()));
                }
                next = page.next();
            }
        }
    }

    static String inert(String cell) {
        return FORMULA.matcher(cell).replaceAll("$1'");
    }
}
