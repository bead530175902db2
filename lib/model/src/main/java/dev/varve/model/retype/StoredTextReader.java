package dev.varve.model.retype;

import com.google.common.base.CharMatcher;
import dev.varve.model.Mapping;
import dev.varve.model.Retype;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.EventEncoding;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueType;
import dev.varve.model.value.form.DateForm;
import dev.varve.model.value.form.ValueForm;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one import's stored texts as another type, with the forms and the parser that its loads use. */
final class StoredTextReader {
    private final ValueType type;
    private final Retype.Reading reading;
    private final ZoneId zone;
    private final List<? extends ValueForm> forms;
    private final boolean readsYearFirst;

    StoredTextReader(ValueType type, Retype.Reading reading) {
        this.type = type;
        this.reading = reading;
        this.zone = ZoneId.of(reading.zone());
        this.forms = ValueForm.candidates(type, null, reading.dateFormat()).stream()
                .filter(form -> reading.forms().contains(form.name()))
                .toList();
        this.readsYearFirst = !forms.isEmpty() && !type.isNumber() && reading.dateFormat() == null;
    }

    /**
     * The canonical text; null for a blank, or a word such as NA.
     *
     * @throws BadValue if the text is no value of the type, or may be one of two
     */
    @Nullable
    String read(String text) {
        EventEncoding encoding = reading.encoding();
        String bare = bare(encoding == null ? text : EventText.decode(text, encoding, reading.scale(), type));
        if (isNull(bare)) {
            return null;
        }
        Mapping.Unit unit = reading.unit();
        try {
            return unit == null ? type.canonical(spelled(bare), zone) : time(bare, unit);
        } catch (BadValue e) {
            throw new BadValue(text, e.complaint());
        }
    }

    /** The names of the forms that the text fits. A null and an ISO date may stand in any column, and speak for none. */
    List<String> formsOf(String text) {
        String bare = bare(text);
        return isNull(bare) || yearFirst(bare) != null
                ? List.of()
                : forms.stream()
                        .filter(form -> form.read(bare) != null)
                        .map(ValueForm::name)
                        .toList();
    }

    /** The text in the standard spelling. */
    private String spelled(String bare) {
        String formless = forms.isEmpty() ? bare : yearFirst(bare);
        if (formless != null) {
            return formless;
        }
        List<String> spellings = forms.stream()
                .map(form -> form.read(bare))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (spellings.size() > 1) {
            throw new BadValue(
                    bare,
                    "may be %s or %s, unless its source states the %s"
                            .formatted(
                                    spellings.get(0),
                                    spellings.get(1),
                                    type.isNumber() ? "decimal mark" : "date format"));
        }
        if (spellings.isEmpty()) {
            throw new BadValue(
                    bare,
                    type == ValueType.INTEGER
                            ? "is not an integer"
                            : "is not a %s such as %s"
                                    .formatted(
                                            type.isNumber() ? "number" : "date",
                                            forms.get(0).example()));
        }
        return spellings.get(0);
    }

    private @Nullable String yearFirst(String bare) {
        return readsYearFirst ? DateForm.YEAR_FIRST.read(bare) : null;
    }

    private boolean isNull(String bare) {
        return bare.isEmpty() || reading.nulls().contains(bare);
    }

    private static String time(String count, Mapping.Unit unit) {
        try {
            return ValueType.TIMESTAMP.canonical(
                    Times.text(unit.toMicros(new BigDecimal(ValueType.DECIMAL.canonical(count)))));
        } catch (ArithmeticException e) {
            throw new BadValue(count, "is outside the years 1 to 9999");
        }
    }

    private static String bare(String text) {
        return CharMatcher.whitespace().trimFrom(text);
    }
}
