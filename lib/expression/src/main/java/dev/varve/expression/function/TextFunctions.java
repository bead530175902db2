package dev.varve.expression.function;

import static dev.varve.expression.function.FunctionDefinition.method;
import static dev.varve.expression.function.Parameter.optional;
import static dev.varve.expression.function.Parameter.required;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.kernel.InputBatch;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.LetterCase;
import dev.varve.expression.kernel.Slice;
import dev.varve.expression.kernel.Texts;
import dev.varve.expression.kernel.Texts.Side;
import java.text.Normalizer;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;

/** The functions that reshape a text: its case, its ends and its parts. */
final class TextFunctions {
    private static final Parameter TO_STRIP = optional("to_strip", Kind.TEXT, null);
    private static final Parameter WIDTH = required("width", Kind.INTEGER);
    private static final Parameter FILLCHAR = optional("fillchar", Kind.TEXT, " ");

    static final List<FunctionDefinition> FUNCTIONS = List.of(
            method(Receiver.TEXT, "str.upper")
                    .about("Upper case: `Straße` becomes `STRASSE`.")
                    .gives(Type.TEXT, call -> call.mapText(LetterCase::upper)),
            method(Receiver.TEXT, "str.lower")
                    .about("Lower case.")
                    .gives(Type.TEXT, call -> call.mapText(LetterCase::lower)),
            method(Receiver.TEXT, "str.title")
                    .about("A capital at the start of each run of letters, and the rest in lower case.")
                    .gives(Type.TEXT, call -> call.mapText(LetterCase::title)),
            method(Receiver.TEXT, "str.capitalize")
                    .about("A capital first, and the rest in lower case.")
                    .gives(Type.TEXT, call -> call.mapText(LetterCase::capitalize)),
            method(Receiver.TEXT, "str.normalize", required("form", Kind.TEXT))
                    .about("The Unicode normal form `NFC`, `NFD`, `NFKC` or `NFKD`.")
                    .gives(Type.TEXT, TextFunctions::normalize),
            method(Receiver.TEXT, "str.sha256")
                    .about("The SHA-256 digest of the text as UTF-8, in hex. pandas has no such function.")
                    .gives(Type.TEXT, call -> call.mapText(Texts::sha256)),
            method(Receiver.TEXT, "str.strip", TO_STRIP)
                    .about("Takes white space, or any of the given characters, off both ends.")
                    .gives(
                            Type.TEXT,
                            call -> strip(
                                    call,
                                    (text, stripped) -> Texts.stripEnd(Texts.stripStart(text, stripped), stripped))),
            method(Receiver.TEXT, "str.lstrip", TO_STRIP)
                    .about("As `strip`, at the start only.")
                    .gives(Type.TEXT, call -> strip(call, Texts::stripStart)),
            method(Receiver.TEXT, "str.rstrip", TO_STRIP)
                    .about("As `strip`, at the end only.")
                    .gives(Type.TEXT, call -> strip(call, Texts::stripEnd)),
            method(Receiver.TEXT, "str.removeprefix", required("prefix", Kind.TEXT))
                    .about("Takes the prefix off, if it is there.")
                    .gives(Type.TEXT, TextFunctions::removePrefix),
            method(Receiver.TEXT, "str.removesuffix", required("suffix", Kind.TEXT))
                    .about("Takes the suffix off, if it is there.")
                    .gives(Type.TEXT, TextFunctions::removeSuffix),
            method(Receiver.TEXT, "str.zfill", WIDTH)
                    .about("Pads with zeros on the left, after a sign.")
                    .gives(Type.TEXT, TextFunctions::zeroFill),
            method(Receiver.TEXT, "str.pad", WIDTH, optional("side", Kind.TEXT, "left"), FILLCHAR)
                    .about("Pads on the `left`, the `right` or `both` sides.")
                    .gives(
                            Type.TEXT,
                            call -> pad(
                                    call,
                                    Side.valueOf(
                                            LetterCase.upper(call.choice("side", List.of("left", "right", "both")))))),
            method(Receiver.TEXT, "str.ljust", WIDTH, FILLCHAR)
                    .about("Pads on the right.")
                    .gives(Type.TEXT, call -> pad(call, Side.RIGHT)),
            method(Receiver.TEXT, "str.rjust", WIDTH, FILLCHAR)
                    .about("Pads on the left.")
                    .gives(Type.TEXT, call -> pad(call, Side.LEFT)),
            method(
                            Receiver.TEXT_OR_LIST,
                            "str.slice",
                            optional("start", Kind.INTEGER, null),
                            optional("stop", Kind.INTEGER, null),
                            optional("step", Kind.INTEGER, null))
                    .about("From `start` up to but without `stop`. Also written `.str[start:stop:step]`.")
                    .gives("the same", TextFunctions::slice),
            method(Receiver.TEXT_OR_LIST, "str.get", required("i", Kind.INTEGER))
                    .about("One character or item, or null if there is none. Also written `.str[i]`.")
                    .gives(Type.TEXT, TextFunctions::get),
            method(Receiver.TEXT_OR_LIST, "str.len")
                    .about("The number of characters or items.")
                    .gives(Type.NUMBER, call -> call.map(value -> (long) Slice.length(value))),
            method(Receiver.TEXT, "str.isdigit")
                    .about("Whether it is one or more digits.")
                    .gives(Type.TRUTH, call -> call.test(text -> Texts.consistsOf(text, Texts::isDigit))),
            method(Receiver.TEXT, "str.isalpha")
                    .about("Whether it is one or more letters.")
                    .gives(Type.TRUTH, call -> call.test(text -> Texts.consistsOf(text, Character::isLetter))));

    private TextFunctions() {}

    private static Kernel normalize(FunctionCall call) {
        Normalizer.Form form = Normalizer.Form.valueOf(call.choice("form", List.of("NFC", "NFD", "NFKC", "NFKD")));
        return call.mapText(text -> Normalizer.normalize(text, form)).bounded();
    }

    private static Kernel strip(FunctionCall call, BiFunction<String, IntPredicate, String> strip) {
        IntPredicate stripped =
                call.value("to_strip") instanceof String given ? c -> given.indexOf(c) >= 0 : Texts::isSpace;
        return call.mapText(text -> strip.apply(text, stripped));
    }

    private static Kernel removePrefix(FunctionCall call) {
        String prefix = call.text("prefix");
        return call.mapText(text -> text.startsWith(prefix) ? text.substring(prefix.length()) : text);
    }

    private static Kernel removeSuffix(FunctionCall call) {
        String suffix = call.text("suffix");
        return call.mapText(text -> text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text);
    }

    private static Kernel zeroFill(FunctionCall call) {
        int width = width(call);
        return call.mapText(text -> Texts.zeroFill(text, width));
    }

    private static Kernel pad(FunctionCall call, Side side) {
        int width = width(call);
        String fill = call.text("fillchar");
        if (Texts.length(fill) != 1) {
            throw call.mistake("fillchar", "fillchar must be exactly one character.");
        }
        return call.mapText(text -> Texts.pad(text, width, side, fill));
    }

    private static int width(FunctionCall call) {
        int width = call.integer("width");
        if (width > InputBatch.BASE_LENGTH_LIMIT) {
            throw call.mistake(
                    "width", "The width is past the limit of " + InputBatch.BASE_LENGTH_LIMIT + " characters.");
        }
        return width;
    }

    private static TypedKernel slice(FunctionCall call) {
        int step = Objects.requireNonNullElse(call.integerOrNull("step"), 1);
        if (step == 0) {
            throw call.mistake("step", "The step can't be 0.");
        }
        Slice slice = new Slice(call.integerOrNull("start"), call.integerOrNull("stop"), step);
        return new TypedKernel(call.receiver().type(), call.map(slice::of));
    }

    private static Kernel get(FunctionCall call) {
        int index = call.integer("i");
        return call.map(value -> Slice.item(value, index));
    }
}
