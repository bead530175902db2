package dev.varve.cli;

import com.google.common.base.Enums;
import com.google.common.primitives.Longs;
import dev.varve.model.Import;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** Converts arguments for picocli, with error messages in the user's terms rather than Java's. */
final class ArgumentConverters {
    private ArgumentConverters() {}

    static long wholeNumber(String word) {
        Long number = Longs.tryParse(word);
        if (number == null) {
            throw new TypeConversionException("'" + word + "' is not a whole number.");
        }
        return number;
    }

    static Import.Mode mode(String word) {
        return Enums.getIfPresent(Import.Mode.class, word.toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(() -> new TypeConversionException("'" + word + "' is none of merge, insert and update."));
    }
}
