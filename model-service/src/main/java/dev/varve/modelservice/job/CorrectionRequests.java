package dev.varve.modelservice.job;

import com.google.common.collect.Lists;
import dev.varve.expression.text.Suggestions;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.Scd;
import dev.varve.model.error.Refusal;
import dev.varve.model.error.Remedy;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueText;
import dev.varve.modelservice.model.KeyArguments;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Checks what {@code varve correct} asks for against the model, and puts it in the form that an import worker gets. */
final class CorrectionRequests {
    private static final int LONGEST_REASON = 1000;

    private CorrectionRequests() {}

    static Task.Correct task(Entity entity, Requests.Correct request, Instant now) {
        String key = KeyText.join(KeyArguments.parts(entity, request.key()));
        String end = request.to();
        Instant from = TimeOptions.bound(Remedy.BAD_START, request.from());
        Instant to = end == null ? now : TimeOptions.bound(Remedy.BAD_END, end);
        if (!from.isBefore(to)) {
            throw new Refusal(
                    end == null
                            ? "The period would end now, before it starts. Let it start earlier, or " + Remedy.GIVE_END
                                    + "."
                            : Remedy.BAD_END + "the period must end after it starts, at "
                                    + Times.text(Times.micros(from)) + ".");
        }
        boolean allTime = Times.micros(from) == Times.BEGIN && Times.micros(to) == Times.END;
        List<Task.Correct.Value> values = new ArrayList<>();
        request.set().forEach((name, text) -> add(values, correctable(entity, name, allTime), text));
        request.unset().forEach(name -> add(values, correctable(entity, name, allTime), null));
        if (values.isEmpty()) {
            throw new Refusal("There is nothing to correct. " + Remedy.NAME_CORRECTED + ".");
        }
        return new Task.Correct(key, from, to, values, reason(request.reason()));
    }

    private static Property correctable(Entity entity, String name, boolean allTime) {
        Property property = entity.properties().stream()
                .filter(candidate -> candidate.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new Refusal(entity.slug() + " has no property " + BadValue.quote(name) + "."
                        + Suggestions.didYouMean(name, Lists.transform(entity.properties(), Property::name))));
        if (property.key()) {
            throw new Refusal(property.name() + " is part of the business key, which a correction can't change."
                    + " Load the row under its right key instead.");
        }
        if (property.scd() != Scd.SCD2 && !allTime) {
            throw new Refusal(property.name() + " is " + property.scd() + ": it has one value for all time, and no"
                    + " periods. To give it another, whatever the sources say, correct it with " + Remedy.ALL_TIME
                    + ".");
        }
        return property;
    }

    private static void add(List<Task.Correct.Value> values, Property property, @Nullable String text) {
        if (values.stream().anyMatch(value -> value.property() == property.id())) {
            throw new Refusal(property.name() + " is given more than once. Give it one value.");
        }
        try {
            values.add(new Task.Correct.Value(
                    property.id(), text == null ? null : property.type().canonical(text)));
        } catch (BadValue e) {
            String forNull = StringUtils.isBlank(text) ? "; " + Remedy.UNSET.of(property.name()) : "";
            throw new Refusal("Property " + property.name() + ": " + e.getMessage() + forNull + ".");
        }
    }

    private static @Nullable String reason(@Nullable String typed) {
        String reason = StringUtils.stripToNull(typed);
        if (reason != null && reason.length() > LONGEST_REASON) {
            throw new Refusal("The reason is past the limit of " + LONGEST_REASON + " characters. Shorten it.");
        }
        return reason == null ? null : ValueText.storable(reason);
    }
}
