package dev.varve.model.retype;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.varve.model.Mapping;
import dev.varve.model.Retype;
import dev.varve.model.Source;
import dev.varve.model.value.EventEncoding;
import dev.varve.model.value.ValueType;
import dev.varve.model.value.form.ValueForm;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds how one import's stored values are to be read as a new type. As in a load, the source's settings say which forms
 * are possible, and the form that fits the most values wins.
 */
public final class ReadingChoice {
    private final Retype.Reading possible;
    private final StoredTextReader reader;
    private final Multiset<String> fits = HashMultiset.create();

    /**
     * @param mapping null for a derived property
     * @param encoding how events encoded the stored texts; null unless they come straight from a column of events
     */
    public ReadingChoice(
            ValueType from, ValueType to, Source source, @Nullable Mapping mapping, @Nullable EventEncoding encoding) {
        this.possible = storesAsWritten(from) ? asWritten(to, source, mapping, encoding) : Retype.Reading.STANDARD;
        this.reader = new StoredTextReader(to, possible);
    }

    /** Only text is stored as it was written. So are the digits of an integer that stands for a time, as 20261028 does. */
    public static boolean storesAsWritten(ValueType type) {
        return type == ValueType.TEXT || type == ValueType.INTEGER;
    }

    /** Reads the values only if some import has several forms to choose from. Both maps are by import id. */
    public static Map<Integer, Retype.Reading> settle(Map<Integer, ReadingChoice> choices, StagedValues values) {
        if (choices.values().stream().anyMatch(choice -> choice.possible.forms().size() > 1)) {
            values.forEach(value -> {
                ReadingChoice choice = choices.get(value.importId());
                String text = value.text();
                if (choice != null && text != null) {
                    choice.fits.addAll(choice.reader.formsOf(text));
                }
            });
        }
        return new TreeMap<>(Maps.transformValues(choices, ReadingChoice::best));
    }

    /** Forms that fit equally many values all stay. A value on which they disagree then counts as one that doesn't fit. */
    private Retype.Reading best() {
        int most = possible.forms().stream().mapToInt(fits::count).max().orElse(0);
        return possible.withForms(possible.forms().stream()
                .filter(form -> fits.count(form) == most)
                .toList());
    }

    private static Retype.Reading asWritten(
            ValueType type, Source source, @Nullable Mapping mapping, @Nullable EventEncoding encoding) {
        String zone = source.zone().getId();
        Mapping.Unit unit =
                type == ValueType.TIMESTAMP && mapping instanceof Mapping.Column column ? column.unit() : null;
        if (source instanceof Source.Files files && mapping instanceof Mapping.Column) {
            List<String> forms = unit != null
                    ? List.of()
                    : ValueForm.candidates(type, files.decimal(), files.dateFormat()).stream()
                            .map(ValueForm::name)
                            .toList();
            return new Retype.Reading(forms, files.dateFormat(), files.nullsOutsideText(), zone, unit, null, null);
        }
        Integer scale = mapping instanceof Mapping.Column column ? column.scale() : null;
        return new Retype.Reading(List.of(), null, List.of(), zone, unit, encoding, scale);
    }
}
