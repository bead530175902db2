package dev.varve.model.retype;

import dev.varve.model.Property;
import dev.varve.model.Retype;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.KeyText;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks staged keys against the narrower types of their parts. Keys are never converted, and a row that was being read
 * during the change may have one that the new type lacks, such as A7, or spells otherwise, such as 007.
 */
public final class NarrowedKey {
    private final List<Property> parts;
    private final boolean anyNarrowed;

    public NarrowedKey(List<Property> parts) {
        this.parts = parts;
        this.anyNarrowed =
                parts.stream().flatMap(part -> part.retypes().stream()).anyMatch(Retype::narrows);
    }

    /** The first part whose text in that key is not one of its type; null if all fit. */
    public @Nullable Property misfit(String key) {
        if (!anyNarrowed) {
            return null;
        }
        List<String> texts = KeyText.split(key, parts.size());
        for (int i = 0; i < parts.size(); i++) {
            if (!fits(texts.get(i), parts.get(i))) {
                return parts.get(i);
            }
        }
        return null;
    }

    /** Whether the text is a business key of those parts, in the one spelling that tables and staging give it. */
    public static boolean isCanonical(String key, List<Property> parts) {
        List<String> texts = KeyText.split(key, parts.size());
        return texts.size() == parts.size()
                && IntStream.range(0, texts.size()).allMatch(i -> fits(texts.get(i), parts.get(i)));
    }

    private static boolean fits(String text, Property part) {
        try {
            return part.type().canonical(text).equals(text);
        } catch (BadValue e) {
            return false;
        }
    }
}
