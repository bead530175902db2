package dev.varve.model.retype;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.model.Property;
import dev.varve.model.Scd;
import dev.varve.model.retype.StagedValues.StagedValue;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.EventEncoding;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a property's last change of type does to its staged values, found by converting them all. */
public final class ConversionSurvey {
    private static final Pattern LEADING_ZERO = Pattern.compile("\\s*[+-]?0\\d");

    private static final Pattern WITH_DECIMAL_POINT = Pattern.compile("-?\\d+\\.\\d+");

    /** Bounds the memory. A key with more values than this is taken to lose versions if any is respelled. */
    private static final int MOST_VALUES_OF_A_KEY = 100_000;

    private final Property property;
    private final ValueConversion conversion;
    private final Cases misfits = new Cases();
    private final Cases respelled = new Cases();
    private final Cases unpadded = new Cases();
    private final Cases merged = new Cases();
    private final Cases pointDropped = new Cases();

    /** By import, its values that are other numbers if read as bits. */
    private final Map<Integer, Cases> possibleBits = new TreeMap<>();

    private final Set<Integer> importsWithoutBits = new HashSet<>();
    private long values;

    private @Nullable String key;

    /** For each converted value of the present key, the stored text that first gave it. */
    private Map<@Nullable String, @Nullable String> textsOfKey = new HashMap<>();

    /** How often something occurs, with its first few examples. */
    public static final class Cases {
        private static final int SHOWN = 3;

        private final Set<String> examples = new LinkedHashSet<>();
        private long count;

        private void add(String example) {
            count++;
            if (examples.size() < SHOWN) {
                examples.add(example);
            }
        }

        public long count() {
            return count;
        }

        public boolean any() {
            return count > 0;
        }

        /** They quote users' values, so they must not be stored. */
        public String examples() {
            return String.join(", ", examples);
        }
    }

    private ConversionSurvey(Property property) {
        this.property = property;
        this.conversion = new ValueConversion(property.retypes());
    }

    /** {@code values} are in the type that the property had before its last change. */
    public static ConversionSurvey of(Property property, StagedValues values) {
        ConversionSurvey survey = new ConversionSurvey(property);
        values.forEach(survey::add);
        return survey;
    }

    /** How many of the values are not null. */
    public long values() {
        return values;
    }

    /** The values that the new type can't hold. */
    public Cases misfits() {
        return misfits;
    }

    /** The values that fit, and whose text changes. */
    public Cases respelled() {
        return respelled;
    }

    /** The numbers that lose leading zeros, as 007 does. Those were probably codes. */
    public Cases unpadded() {
        return unpadded;
    }

    /** The values that become equal to another of their key, so that a version between them may go. */
    public Cases merged() {
        return merged;
    }

    /**
     * The numbers whose point is taken to separate thousands. That is wrong for one that came from a spreadsheet's number
     * cell or from JSON, and staging doesn't keep which did.
     */
    public Cases pointDropped() {
        return pointDropped;
    }

    /**
     * The numbers that may be bit strings, which a load reads otherwise: their source could not say how it encodes the
     * column, and all its values are ones and zeros.
     */
    public Cases mayBeBits() {
        return possibleBits.values().stream().findFirst().orElseGet(Cases::new);
    }

    /** Staging stores keys as text, so those must also stay just as they are. */
    public boolean lossless() {
        return !misfits.any()
                && !unpadded.any()
                && !merged.any()
                && !pointDropped.any()
                && !mayBeBits().any()
                && !(property.key() && respelled.any());
    }

    private void add(StagedValue value) {
        if (!value.key().equals(key)) {
            key = value.key();
            textsOfKey = new HashMap<>();
        }
        String text = value.text();
        if (text == null) {
            compareWithinKey(null, null);
            return;
        }
        values++;
        EventEncoding encoding = conversion.encodingOf(value.importId());
        if (encoding == EventEncoding.UNKNOWN && property.type().isNumber()) {
            lookForBits(text, value.importId());
        }
        try {
            String converted = conversion.convert(text, value.importId());
            if (!text.equals(converted)) {
                String example = quote(text) + " becomes " + converted;
                respelled.add(example);
                if (property.type().isNumber()
                        && encoding != EventEncoding.BITS
                        && LEADING_ZERO.matcher(text).lookingAt()) {
                    unpadded.add(example);
                }
                if (property.type().isNumber()
                        && converted != null
                        && WITH_DECIMAL_POINT.matcher(text).matches()
                        && new BigDecimal(text).compareTo(new BigDecimal(converted)) != 0) {
                    pointDropped.add(example);
                }
            }
            compareWithinKey(text, converted);
        } catch (BadValue misfit) {
            misfits.add(String.valueOf(misfit.getMessage()));
        }
    }

    private void lookForBits(String text, int importId) {
        if (!EventText.looksLikeBits(text)) {
            importsWithoutBits.add(importId);
            possibleBits.remove(importId);
        } else if (text.length() > 1 && !importsWithoutBits.contains(importId)) {
            possibleBits
                    .computeIfAbsent(importId, id -> new Cases())
                    .add(quote(text) + " as bits is " + EventText.bitsAsNumber(text));
        }
    }

    private void compareWithinKey(@Nullable String text, @Nullable String converted) {
        if (property.key() || property.scd() != Scd.SCD2) {
            return;
        }
        if (textsOfKey.containsKey(converted)) {
            String first = textsOfKey.get(converted);
            if (!Objects.equals(first, text)) {
                merged.add(shown(first) + " and " + shown(text));
            }
        } else if (textsOfKey.size() < MOST_VALUES_OF_A_KEY) {
            textsOfKey.put(converted, text);
        } else if (!Objects.equals(text, converted)) {
            merged.add(shown(text) + " and " + shown(converted));
        }
    }

    private static String shown(@Nullable String text) {
        return text == null ? "null" : quote(text);
    }
}
