package dev.varve.model;

import dev.varve.model.error.Refusal;
import java.util.Arrays;
import java.util.Locale;

/**
 * Converts between enum constants and the keywords that users write for them: {@code MERGE} is {@code merge}, and
 * {@code SCD2} is {@code 2}.
 */
public final class Keywords {
    private Keywords() {}

    public static String of(Enum<?> choice) {
        return choice instanceof Scd
                ? choice.name().substring("SCD".length())
                : choice.name().toLowerCase(Locale.ROOT);
    }

    /**
     * The constant that a keyword stands for, ignoring case.
     *
     * @param what how the message names the setting, such as "state"
     * @throws Refusal if there is none
     */
    public static <E extends Enum<E>> E choice(String what, String word, Class<E> type) {
        E[] choices = type.getEnumConstants();
        return Arrays.stream(choices)
                .filter(choice -> of(choice).equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new Refusal("The " + what + " must be one of: "
                        + String.join(
                                ", ", Arrays.stream(choices).map(Keywords::of).toList()) + "."));
    }
}
