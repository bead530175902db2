package dev.varve.expression.check;

import dev.varve.expression.function.FunctionCatalog;
import dev.varve.expression.function.FunctionDefinition;
import dev.varve.expression.function.Receiver;
import dev.varve.expression.function.Type;
import dev.varve.expression.grammar.CompileException;
import dev.varve.expression.grammar.Node;
import dev.varve.expression.text.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Finds the function that a name means. If there is none, or it doesn't apply to the value, it says what to write
 * instead.
 */
final class FunctionResolver {
    /**
     * Names from pandas, SQL or Java, with the function to suggest for each. They are too unlike it to be found by
     * spelling.
     */
    private static final Map<String, String> OTHER_NAMES = Map.of(
            "isnull", "isna",
            "notnull", "notna",
            "coalesce", "fillna",
            "trim", "str.strip",
            "substring", "str.slice",
            "substr", "str.slice",
            "length", "str.len",
            "center", "str.pad",
            "weekday", "dt.dayofweek",
            "astimezone", "dt.tz_convert");

    private FunctionResolver() {}

    static FunctionDefinition resolve(String prefix, Node.Attribute attribute) {
        return FunctionCatalog.find(prefix + attribute.name())
                .orElseThrow(() -> new CompileException(attribute.position(), unknown(prefix, attribute.name())));
    }

    static void requireReceiver(FunctionDefinition function, Type type, int position) {
        if (function.receiver().accepts(type)) {
            return;
        }
        String remedy;
        if (type == Type.LIST) {
            remedy = "Pick one of its items first, as in .str[0].";
        } else if (function.receiver() == Receiver.DURATION) {
            remedy = "Subtract one time from another first, or use pd.to_timedelta(...).";
        } else if (type == Type.DURATION && !function.name().startsWith("str.")) {
            remedy = "Take .dt.days or .dt.total_seconds() of it.";
        } else if (function.receiver().accepts(Type.TIMESTAMP)) {
            remedy = "Write .astype('datetime64[ns]') before it, or use pd.to_datetime(..., format=...).";
        } else if (function.receiver().accepts(Type.NUMBER)) {
            remedy = "Take a part first, such as .dt.year.";
        } else {
            remedy = "Write .astype('str') before it.";
        }
        throw new CompileException(
                position,
                function.name() + " needs " + function.receiver().phrase() + ", not " + type.phrase() + ". " + remedy);
    }

    private static String unknown(String prefix, String name) {
        if (prefix.isEmpty() && (name.equals("str") || name.equals("dt"))) {
            return "." + name + " needs a function after it, as in .str.upper() or .dt.year.";
        }
        return "There is no function '" + prefix + name + "'." + suggestion(prefix, name);
    }

    /**
     * A sentence that suggests a function, with a leading space. It prefers the same name under another accessor, such
     * as {@code str.upper} for {@code upper}, then the closest spelling, and otherwise lists the choices.
     */
    static String suggestion(String prefix, String name) {
        List<String> names = new ArrayList<>(
                FunctionCatalog.all().stream().map(FunctionDefinition::name).toList());
        String typed = name.toLowerCase(Locale.ROOT);
        String meant = names.stream()
                .filter(known -> known.equals(typed) || known.endsWith("." + typed))
                .findFirst()
                .orElse(OTHER_NAMES.get(typed));
        if (meant != null) {
            return " Did you mean '" + meant + "'?";
        }
        names.addAll(List.of("str", "dt"));
        List<String> siblings = names.stream()
                .filter(known -> known.startsWith(prefix) && known.indexOf('.', prefix.length()) < 0)
                .map(known -> known.substring(prefix.length()))
                .toList();
        String near = Suggestions.didYouMean(name, siblings);
        return near.isEmpty() ? " The choices are " + String.join(", ", siblings) + "." : near;
    }
}
