package dev.varve.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.text.Normalizer;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Turns users' titles into the names of tables and columns. */
public final class DatabaseNames {
    /** The most characters of a title, or of any other name in a model. */
    public static final int LONGEST_TITLE = 55;

    /** PostgreSQL's system columns, whose names no other column can have. */
    public static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

    private static final int IDENTIFIER_BYTES = 63;
    private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{M}\\p{Nd}]+");
    private static final Pattern NOT_ASCII = Pattern.compile("[^a-z0-9]+");

    private DatabaseNames() {}

    /**
     * The name in lower case, with each run of characters other than letters and digits replaced by one underscore, and
     * none at either end: {@code Unit Price (€)} becomes {@code unit_price}.
     */
    public static String normalize(String title) {
        String composed = Normalizer.normalize(title, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
        return StringUtils.strip(SEPARATORS.matcher(composed).replaceAll("_"), "_");
    }

    /** The normalized title reduced to ASCII. It is empty if the title has no Latin letter or digit. */
    public static String slug(String title) {
        String plain = StringUtils.stripAccents(normalize(title))
                .replace("ß", "ss")
                .replace("æ", "ae")
                .replace("œ", "oe")
                .replace("ø", "o");
        return StringUtils.strip(NOT_ASCII.matcher(plain).replaceAll("_"), "_");
    }

    public static String column(String title) {
        return fit(normalize(title), "");
    }

    /** Whether a column's name has the prefix {@code bg_} of Varve's own columns, which no property may have. */
    public static boolean isReserved(String column) {
        return column.startsWith("bg_");
    }

    public static String table(String slug) {
        return fit("cor_en_" + slug, "");
    }

    public static String resultView(String slug) {
        return fit("cor_en_" + slug, "_result");
    }

    public static String currentView(String slug) {
        return fit("cor_en_" + slug, "_current");
    }

    public static String atFunction(String slug) {
        return fit("cor_en_" + slug, "_at");
    }

    public static String ruleErrors(String slug) {
        return fit("cls_en_" + slug, "_dataqualityerror");
    }

    public static String surrogateKey(String slug) {
        return fit(slug, "_sk");
    }

    /**
     * The source columns that a name in the model means: those with exactly that name or, if there is none, those that
     * are equal to it when both are normalized.
     */
    public static List<String> matches(String name, Collection<String> columns) {
        List<String> exact = columns.stream().filter(name::equals).toList();
        String wanted = normalize(name);
        return !exact.isEmpty() || wanted.isEmpty()
                ? exact
                : columns.stream()
                        .filter(column -> normalize(column).equals(wanted))
                        .toList();
    }

    /**
     * Joins the two parts into an identifier of at most 63 bytes. PostgreSQL would cut a longer one silently, so that
     * two names could collide. Here a long start is cut and followed by its digest, and the suffix is kept.
     */
    public static String fit(String start, String suffix) {
        if (bytes(start + suffix) <= IDENTIFIER_BYTES) {
            return start + suffix;
        }
        String end = "_" + Hashing.sha256().hashString(start, UTF_8).toString().substring(0, 8) + suffix;
        String kept = start;
        while (bytes(kept + end) > IDENTIFIER_BYTES) {
            kept = kept.substring(0, kept.offsetByCodePoints(kept.length(), -1));
        }
        return kept + end;
    }

    private static int bytes(String name) {
        return name.getBytes(UTF_8).length;
    }
}
