package dev.varve.expression.function;

import static dev.varve.expression.function.FunctionDefinition.method;
import static dev.varve.expression.function.Parameter.optional;
import static dev.varve.expression.function.Parameter.required;
import static dev.varve.expression.function.RegexArguments.CASE;
import static dev.varve.expression.function.RegexArguments.FLAGS;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.LetterCase;
import dev.varve.expression.kernel.Slice;
import dev.varve.expression.kernel.Texts;
import dev.varve.expression.regex.Regex;
import dev.varve.expression.regex.Replacement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The functions that look for something in a text. */
final class SearchFunctions {
    private static final Parameter PAT = required("pat", Kind.TEXT);
    private static final Parameter AFFIXES = required("pat", Kind.TEXTS);
    private static final Parameter SEPARATOR = optional("pat", Kind.TEXT, null);
    private static final Parameter N = optional("n", Kind.INTEGER, -1L);
    private static final Parameter NA = optional("na", Kind.TRUTH, null);
    private static final Parameter EXPAND = optional("expand", Kind.TRUTH, false);

    static final List<FunctionDefinition> FUNCTIONS = List.of(
            method(Receiver.TEXT, "str.startswith", AFFIXES, NA)
                    .about("Whether it starts with the text, or one of several. `na=True` lets null pass.")
                    .gives(Type.TRUTH, call -> hasAffix(call, String::startsWith)),
            method(Receiver.TEXT, "str.endswith", AFFIXES, NA)
                    .about("Whether it ends with the text, or one of several.")
                    .gives(Type.TRUTH, call -> hasAffix(call, String::endsWith)),
            method(Receiver.TEXT, "str.contains", PAT, CASE, FLAGS, NA, optional("regex", Kind.TRUTH, true))
                    .about("Whether the regular expression matches anywhere. `regex=False` takes it literally.")
                    .gives(Type.TRUTH, SearchFunctions::contains),
            method(Receiver.TEXT, "str.match", PAT, CASE, FLAGS, NA)
                    .about("Whether the regular expression matches at the start.")
                    .gives(Type.TRUTH, call -> call.test(RegexArguments.regex(call)::starts)),
            method(Receiver.TEXT, "str.fullmatch", PAT, CASE, FLAGS, NA)
                    .about("Whether the regular expression matches all of it.")
                    .gives(Type.TRUTH, call -> call.test(RegexArguments.regex(call)::matches)),
            method(
                            Receiver.TEXT,
                            "str.extract",
                            PAT,
                            FLAGS,
                            optional("expand", Kind.TRUTH, true),
                            optional("group", Kind.CONSTANT, null))
                    .about(
                            "The group of the regular expression's first match, or null. Of several groups, `[0]` or `['name']` after the call picks one, as does `group`.")
                    .gives(Type.TEXT, SearchFunctions::extract),
            method(Receiver.TEXT, "str.count", PAT, FLAGS)
                    .about("How often the regular expression matches.")
                    .gives(Type.NUMBER, call -> call.mapText(RegexArguments.regex(call)::count)),
            method(
                            Receiver.TEXT,
                            "str.find",
                            required("sub", Kind.TEXT),
                            optional("start", Kind.INTEGER, 0L),
                            optional("end", Kind.INTEGER, null))
                    .about("The position of the literal text, from 0, or -1.")
                    .gives(Type.NUMBER, SearchFunctions::find),
            method(
                            Receiver.TEXT,
                            "str.replace",
                            required("pat", Kind.CONSTANT),
                            optional("repl", Kind.TEXT, null),
                            N,
                            CASE,
                            FLAGS,
                            optional("regex", Kind.TRUTH, false))
                    .about(
                            "Replaces the first `n` occurrences, or all. `pat` is literal unless `regex=True`, and may be a dictionary of replacements.")
                    .gives(Type.TEXT, SearchFunctions::replace),
            method(Receiver.TEXT, "str.split", SEPARATOR, N, EXPAND, optional("regex", Kind.TRUTH, null))
                    .about(
                            "Splits at `pat` or at white space, at most `n` times. As in pandas, a `pat` of several characters is a regular expression unless `regex=False`.")
                    .gives(Type.LIST, SearchFunctions::split),
            method(Receiver.TEXT, "str.rsplit", SEPARATOR, N, EXPAND)
                    .about("As `split`, from the end. `pat` is always literal.")
                    .gives(Type.LIST, SearchFunctions::splitFromEnd));

    private SearchFunctions() {}

    private static Kernel hasAffix(FunctionCall call, BiPredicate<String, String> has) {
        String[] affixes = call.items("pat").toArray(String[]::new);
        return call.test(text -> {
            for (String affix : affixes) {
                if (has.test(text, affix)) {
                    return true;
                }
            }
            return false;
        });
    }

    private static Kernel contains(FunctionCall call) {
        String part = call.text("pat");
        if (call.truth("regex") && (RegexArguments.flags(call).bits() != 0 || !Regex.isLiteral(part))) {
            return call.test(RegexArguments.regex(call)::occursIn);
        }
        String upper = LetterCase.upper(part);
        return call.truth("case")
                ? call.test(text -> text.contains(part))
                : call.test(text -> LetterCase.upper(text).contains(upper));
    }

    private static Kernel extract(FunctionCall call) {
        Regex regex = RegexArguments.regex(call);
        Object picked = call.value("group");
        if (regex.groups() == 0) {
            throw call.mistake("pat", "The regular expression needs a group: put the part to extract in parentheses.");
        }
        if (picked == null && regex.groups() > 1) {
            throw call.mistake(
                    "pat",
                    "The regular expression has " + regex.groups()
                            + " groups. Pick one, as in .str.extract(...)[0], or write the others as (?:...).");
        }
        long group = picked == null ? 1 : picked instanceof Long index ? index + 1 : regex.group(picked.toString());
        if (group < 1 || group > regex.groups()) {
            throw call.mistake("group", "The regular expression has no such group. The first is 0.");
        }
        return call.mapText(text -> regex.extract(text, (int) group));
    }

    private static Kernel find(FunctionCall call) {
        String part = call.text("sub");
        Slice within = new Slice(call.integer("start"), call.integerOrNull("end"), 1);
        return call.mapText(text -> within.find(text, part));
    }

    private static Kernel replace(FunctionCall call) {
        List<BiFunction<String, Long, String>> steps = new ArrayList<>();
        if (call.value("pat") instanceof Map<?, ?> pairs && call.value("repl") == null) {
            pairs.forEach((part, replacement) -> steps.add(replacing(call, part, replacement)));
        } else {
            steps.add(replacing(call, call.value("pat"), call.value("repl")));
        }
        return call.receiver().kernel().grow((text, lengthLimit) -> {
            String replaced = text;
            for (int i = 0; i < steps.size(); i++) {
                replaced = steps.get(i).apply(replaced, lengthLimit);
            }
            return replaced;
        });
    }

    private static BiFunction<String, Long, String> replacing(
            FunctionCall call, @Nullable Object pat, @Nullable Object repl) {
        if (!(pat instanceof String part) || !(repl instanceof String replacement)) {
            throw call.mistake(
                    "pat", "str.replace needs two texts, as in .str.replace('-', ''), or a dictionary of them.");
        }
        if (!call.truth("regex") && RegexArguments.flags(call).bits() == 0) {
            int most = call.integer("n") < 0 ? Integer.MAX_VALUE : call.integer("n");
            return (text, lengthLimit) -> Texts.replace(text, part, replacement, most, lengthLimit);
        }
        Regex regex = RegexArguments.regex(call, "pat", call.truth("regex") ? part : Regex.escape(part));
        Replacement template = call.prepare("repl", () -> Replacement.parse(replacement, regex));
        int most = most(call);
        return (text, lengthLimit) -> regex.replace(text, template, most, lengthLimit);
    }

    private static Kernel split(FunctionCall call) {
        int most = mostSplits(call);
        if (!(call.value("pat") instanceof String separator)) {
            return call.mapText(text -> Texts.words(text, most));
        }
        boolean isRegex = call.value("regex") == null ? Texts.length(separator) != 1 : call.truth("regex");
        if (isRegex && (separator.isEmpty() || !Regex.isLiteral(separator))) {
            Regex regex = RegexArguments.regex(call);
            return call.receiver().kernel().grow((text, lengthLimit) -> regex.split(text, most, lengthLimit));
        }
        requireSeparator(call, separator);
        return call.mapText(text -> Texts.split(text, separator, most));
    }

    private static Kernel splitFromEnd(FunctionCall call) {
        int most = mostSplits(call);
        if (!(call.value("pat") instanceof String separator)) {
            return call.mapText(text -> Texts.wordsFromEnd(text, most));
        }
        requireSeparator(call, separator);
        return call.mapText(text -> Texts.splitFromEnd(text, separator, most));
    }

    private static void requireSeparator(FunctionCall call, String separator) {
        if (separator.isEmpty()) {
            throw call.mistake("pat", "The separator can't be empty.");
        }
    }

    private static int mostSplits(FunctionCall call) {
        if (call.truth("expand")) {
            throw call.mistake(
                    "expand", "An expression gives one column. Leave expand out, and pick an item with .str[0].");
        }
        return most(call);
    }

    private static int most(FunctionCall call) {
        return call.integer("n") <= 0 ? Integer.MAX_VALUE : call.integer("n");
    }
}
