package dev.varve.importworker.file.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.varve.core.model.Source;
import dev.varve.importworker.spool.SpoolFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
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

    private final Content content;
    private final Source.Files settings;
    private final SpoolFolder spool;

    public SourceFile(String name, long size, Supplier<InputStream> bytes, Source.Files settings, SpoolFolder spool) {
        this.content = new Content(name, size, bytes, settings.encoding());
        this.settings = settings;
        this.spool = spool;
    }

    public String name() {
        return content.name();
    }

    /** How far the latest table has got, from 0 to 1, if that is known. */
    public @Nullable Double progress() {
        return content.progress();
    }

    /** Reads it from its start. The names of the columns that are wanted, if any, help to find the header. */
    public Table open(List<String> wanted) {
        try {
            String magic;
            try (InputStream bytes = content.bytes()) {
                magic = new String(bytes.readNBytes(8), ISO_8859_1);
            }
            UNREADABLE.forEach((start, what) -> {
                if (magic.startsWith(start)) {
                    throw content.refusal(what);
                }
            });
            return magic.startsWith("PK\3\4") ? Workbook.open(content, spool, settings.sheet(), wanted) : text(wanted);
        } catch (IOException e) {
            throw content.refusal(e);
        }
    }

    private Table text(List<String> wanted) throws IOException {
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
        return JSON_START.matcher(start).lookingAt()
                        || JSON_NAME.matcher(name()).find()
                ? JsonLines.open(content, wanted)
                : DelimitedText.open(content, Dialect.of(start, settings.delimiter(), wanted), wanted);
    }
}
