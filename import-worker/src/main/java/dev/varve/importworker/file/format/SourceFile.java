package dev.varve.importworker.file.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.varve.importworker.file.content.CellMarkers;
import dev.varve.importworker.file.content.FileContent;
import dev.varve.importworker.file.content.FileRowReader;
import dev.varve.importworker.file.layout.DataRows;
import dev.varve.importworker.file.layout.KeyColumn;
import dev.varve.importworker.file.layout.LayoutWarnings;
import dev.varve.importworker.file.layout.RawRows;
import dev.varve.importworker.file.layout.TableKey;
import dev.varve.importworker.file.layout.TotalsRow;
import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.model.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** A file of any kind that Varve reads. What it holds tells its kind, since names often lie. */
public final class SourceFile {
    private static final int START_LENGTH = 256 << 10;
    private static final Pattern JSON_START = Pattern.compile("\\s*+(\\[\\s*+)?\\{\\s*+[\"}]");
    private static final Pattern JSON_NAME = Pattern.compile("(?i)\\.(jsonl?|ndjson)(\\.gz)?$");

    /** What to say of other files that people upload, by their first bytes. */
    private static final Map<String, String> UNREADABLE = Map.of(
            "\u00D0\u00CF\u0011\u00E0",
            "is an old Excel workbook (.xls), or one with a password. Save it as .xlsx without a password, or as CSV.",
            "PAR1\u0015",
            "is a Parquet file. Export it as CSV or JSON Lines.",
            "%PDF-",
            "is a PDF document. Export the table as CSV or xlsx.");

    private final FileContent content;
    private final Source.Files settings;
    private final SpoolFolder spool;
    private final CellMarkers markers;
    private LayoutWarnings remarks;

    public SourceFile(String name, long size, Supplier<InputStream> bytes, Source.Files settings, SpoolFolder spool) {
        this.content = new FileContent(name, size, bytes, settings.encoding());
        this.settings = settings;
        this.spool = spool;
        this.markers = new CellMarkers(settings);
        this.remarks = new LayoutWarnings(name);
    }

    public String name() {
        return content.name();
    }

    /** How far the latest table has got, from 0 to 1, if that is known. */
    public @Nullable Double progress() {
        return content.progress();
    }

    /** What was skipped around the latest table's rows. Call it once they are all read. */
    public List<String> remarks() {
        return remarks.sentences();
    }

    /** Reads it from its start, without knowing its key. */
    public FileRowReader open(List<String> wanted) {
        return open(wanted, List.of());
    }

    /** Reads it from its start. The wanted columns' names help to find the header, and the key to find the footer. */
    public FileRowReader open(List<String> wanted, List<KeyColumn> key) {
        remarks = new LayoutWarnings(name());
        try {
            if (isWorkbook()) {
                return data(key, () -> XlsxFormat.open(content, spool, markers, settings.sheet(), wanted));
            }
            String start = start();
            if (JSON_START.matcher(start).lookingAt()
                    || JSON_NAME.matcher(name()).find()) {
                return JsonLinesFormat.open(content, markers, wanted);
            }
            Alignment alignment = Alignment.of(start, wanted).orElse(null);
            if (alignment != null) {
                return data(key, () -> AlignedTextFormat.open(content, alignment, markers));
            }
            CsvDialect dialect = CsvDialect.of(start, settings.delimiter(), wanted);
            return data(key, () -> DelimitedTextFormat.open(content, dialect, markers, wanted));
        } catch (IOException e) {
            throw content.refusal(e);
        }
    }

    private FileRowReader data(List<KeyColumn> keyColumns, IOSupplier<RawRows> reader) {
        RawRows table = read(reader);
        TableKey key = new TableKey(keyColumns, table.columns());
        TotalsRow totals = new TotalsRow(table, key, () -> read(reader), markers, remarks);
        return new FileRowReader(table.columns(), new DataRows(table, key, totals, content, remarks), table::close);
    }

    private RawRows read(IOSupplier<RawRows> reader) {
        try {
            return reader.get();
        } catch (IOException e) {
            throw content.refusal(e);
        }
    }

    /** Refuses the kinds of file that Varve knows and can't read. */
    private boolean isWorkbook() throws IOException {
        String magic;
        try (InputStream bytes = content.bytes()) {
            magic = new String(bytes.readNBytes(8), ISO_8859_1);
        }
        UNREADABLE.forEach((start, what) -> {
            if (magic.startsWith(start)) {
                throw content.refusal(what);
            }
        });
        return magic.startsWith("PK\3\4");
    }

    private String start() throws IOException {
        String start;
        try (Reader text = content.text()) {
            char[] buffer = new char[START_LENGTH];
            start = new String(buffer, 0, IOUtils.read(text, buffer));
        }
        if (start.lines().findFirst().orElse("").indexOf('\0') >= 0) {
            throw content.refusal(
                    1,
                    "there are NUL characters, so this is not text, or it is UTF-16 without a byte order mark."
                            + " For that, set `encoding: UTF-16LE` in its source.");
        }
        return start;
    }
}
