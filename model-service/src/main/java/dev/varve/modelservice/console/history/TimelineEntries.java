package dev.varve.modelservice.console.history;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Relationship;
import dev.varve.model.Scd;
import dev.varve.model.value.Times;
import dev.varve.modelservice.console.DisplayFormats;
import dev.varve.modelservice.console.PageLinks;
import dev.varve.modelservice.console.ValueGrid;
import dev.varve.modelservice.console.VersionLink;
import dev.varve.protocol.api.CorrectedPeriod;
import dev.varve.protocol.api.History;
import dev.varve.protocol.api.NamedVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Words one key's versions and amendments as the entries of its page. */
final class TimelineEntries {
    private final Model model;
    private final Entity entity;
    private final History history;
    private final long now;

    TimelineEntries(Model model, Entity entity, History history, Instant now) {
        this.model = model;
        this.entity = entity;
        this.history = history;
        this.now = Times.micros(now);
    }

    /** The start of a version, with the amendments of that same instant. */
    TimelineEntry started(
            int number, History.@Nullable Version before, History.Version version, List<History.Amendment> amendments) {
        String time = Objects.toString(before == null ? startOfFirst(version) : version.validFrom(), "");
        List<TimelineEntry.Change> changes = new ArrayList<>();
        if (before != null) {
            version.changed().forEach(name -> changes.add(change(name, before, version)));
        }
        amendments.forEach(amendment -> changes.add(change(amendment, version, version.origin())));
        return new TimelineEntry(
                number,
                title(number, before, version),
                time,
                span(number, time, version),
                version.future(),
                version.origin(),
                changes,
                row(version));
    }

    /** The one row of an entity that keeps no history. It has the latest values, so it bears the latest time. */
    TimelineEntry onlyRow(History.Version version) {
        History.Origin origin = version.origin();
        String first = history.firstObservedAt();
        return new TimelineEntry(
                1,
                version.deleted() ? deletion(version) + ", with its last values" : "Latest values",
                origin == null ? "" : origin.observedAt(),
                version.future() ? "in the future" : first == null ? "" : "first seen " + first,
                version.future(),
                origin,
                List.of(),
                row(version));
    }

    /** The amendments of one instant within a version. */
    TimelineEntry amended(int number, History.Version version, List<History.Amendment> amendments) {
        History.Origin origin = amendments.get(0).origin();
        boolean future = Times.micros(origin.observedAt()) > now;
        return new TimelineEntry(
                number,
                amendments.stream().allMatch(amendment -> amendment.beforeOrigin() == null)
                        ? "Filled in"
                        : "Overwritten",
                origin.observedAt(),
                future ? "in the future, but already in the table" : entity.historized() ? "no new version" : "",
                future,
                origin,
                amendments.stream()
                        .map(amendment -> change(amendment, version, origin))
                        .toList(),
                null);
    }

    /** When the key was first observed, unless a correction ends its first version before that. */
    private @Nullable String startOfFirst(History.Version first) {
        return precedesObservation(first)
                ? first.validTo()
                : ObjectUtils.firstNonNull(history.firstObservedAt(), first.validFrom());
    }

    private boolean precedesObservation(History.Version first) {
        String observed = history.firstObservedAt();
        String end = first.validTo();
        return observed != null && end != null && Times.micros(observed) >= Times.micros(end);
    }

    /** The corrections that give the version a value. */
    private List<CorrectedPeriod> corrections(History.Version version) {
        Set<Long> jobs = version.valueOrigins().values().stream()
                .filter(origin -> origin.kind() == History.Origin.Kind.CORRECTION)
                .map(History.Origin::job)
                .collect(Collectors.toSet());
        return history.corrections().stream()
                .filter(correction -> jobs.contains(correction.job()))
                .toList();
    }

    private TimelineEntry.StartedVersion row(History.Version version) {
        return new TimelineEntry.StartedVersion(
                version.surrogateKey(),
                entity.historized(),
                version.current(),
                version.deleted(),
                corrections(version),
                version.values().keySet().stream()
                        .map(name -> value(name, version))
                        .toList());
    }

    private String title(int number, History.@Nullable Version before, History.Version version) {
        History.Origin origin = version.origin();
        String what;
        if (version.deleted()) {
            what = deletion(version);
        } else if (before == null) {
            what = precedesObservation(version) ? "Before the correction" : "First seen";
        } else if (origin != null && origin.kind() == History.Origin.Kind.CORRECTION) {
            what = "Corrected";
        } else {
            what = before.deleted() ? "Came back" : "Changed";
        }
        return "v" + number + " · " + what;
    }

    private static String deletion(History.Version version) {
        return version.filtered() ? "Deleted by the import's filter" : "Deleted";
    }

    private String span(int number, String time, History.Version version) {
        String to = Objects.requireNonNull(version.validTo());
        if (version.future()) {
            return "in the future";
        }
        if (number == history.versionCount()) {
            return "until now";
        }
        if (Times.micros(to) > now) {
            return "until " + to;
        }
        return number == 1
                ? "valid from 1900"
                : "for "
                        + DisplayFormats.span(
                                Duration.between(Times.instant(Times.micros(time)), Times.instant(Times.micros(to))));
    }

    private TimelineEntry.Value value(String name, History.Version version) {
        Optional<Relationship> relationship = relationship(name);
        if (relationship.isPresent()) {
            return new TimelineEntry.Value(
                    label(relationship.get()),
                    unusual(relationship.get().scd()),
                    parent(relationship.get(), version),
                    null,
                    "found by " + DisplayFormats.list(relationship.get().via())
                            + (entity.effective() == null ? "" : ", as of " + entity.effective()));
        }
        String value = version.values().get(name);
        return new TimelineEntry.Value(
                name,
                unusual(entity.property(name).orElseThrow().scd()),
                stored(ValueGrid.Cell.of(value), name, version),
                version.valueOrigins().get(name),
                value == null ? "not stated" : "no source stated this value");
    }

    /** The difference between two versions. */
    private TimelineEntry.Change change(String name, History.Version before, History.Version version) {
        Optional<Relationship> relationship = relationship(name);
        if (relationship.isPresent()) {
            return new TimelineEntry.Change(
                    label(relationship.get()),
                    null,
                    parent(relationship.get(), before),
                    parent(relationship.get(), version),
                    null,
                    null,
                    null);
        }
        String old = before.values().get(name);
        String value = version.values().get(name);
        History.Origin origin = version.valueOrigins().get(name);
        String kind = null;
        if (origin == null) {
            kind = "no source stated this value";
        } else if (Times.micros(origin.observedAt()) > Times.micros(Objects.requireNonNull(version.validFrom()))) {
            kind = "filled in later";
        }
        return new TimelineEntry.Change(
                name,
                kind,
                stored(ValueGrid.Cell.differing(old, value), name, before),
                stored(ValueGrid.Cell.differing(value, old), name, version),
                part(old, value),
                Objects.equals(origin, version.origin()) ? null : origin,
                null);
    }

    private TimelineEntry.Change change(
            History.Amendment amendment, History.Version version, History.@Nullable Origin ofEntry) {
        boolean fills = amendment.beforeOrigin() == null;
        boolean everywhere = entity.historized()
                && entity.property(amendment.property()).orElseThrow().scd() != Scd.SCD2;
        String address = PageLinks.amendedValue(
                entity.slug(),
                List.copyOf(history.key().values()),
                version.surrogateKey(),
                amendment.property(),
                amendment.origin().observedAt());
        return new TimelineEntry.Change(
                amendment.property(),
                everywhere ? (fills ? "filled into" : "overwritten in") + " every version" : fills ? "filled in" : null,
                fills
                        ? null
                        : amended(
                                amendment.property(), amendment.before(), amendment.after(), address + "&before=true"),
                amended(amendment.property(), amendment.after(), amendment.before(), address),
                part(amendment.before(), amendment.after()),
                amendment.origin().equals(ofEntry) ? null : amendment.origin(),
                amendment.beforeOrigin());
    }

    /** No row refers to the parent that an overwritten value named, so the value itself leads to that parent's key. */
    private TimelineEntry.Shown amended(String property, @Nullable String value, @Nullable String other, String whole) {
        String parent = value == null
                ? null
                : entity.relationships().stream()
                        .filter(relationship -> relationship.via().equals(List.of(property)))
                        .map(relationship -> PageLinks.key(relationship.to(), List.of(value)))
                        .findFirst()
                        .orElse(null);
        return new TimelineEntry.Shown(
                ValueGrid.Cell.differing(value, other).wholeAt(whole).linkedTo(parent), null);
    }

    private TimelineEntry.Shown stored(ValueGrid.Cell cell, String property, History.Version version) {
        return new TimelineEntry.Shown(
                cell.wholeAt(PageLinks.value(entity.slug(), version.surrogateKey(), property)), null);
    }

    private static TimelineEntry.Shown parent(Relationship relationship, History.Version version) {
        NamedVersion parent = version.parents().get(relationship.column());
        if (parent == null) {
            return new TimelineEntry.Shown(
                    ValueGrid.Cell.of(version.values().get(relationship.column())), "no such version");
        }
        VersionLink link = VersionLink.of(relationship.to(), parent);
        return new TimelineEntry.Shown(ValueGrid.Cell.of(link.label()).linkedTo(link.address()), whichVersion(parent));
    }

    private static @Nullable String whichVersion(NamedVersion parent) {
        String from = parent.validFrom();
        if (from == null || parent.unknownMember()) {
            return parent.deleted() ? "deleted" : null;
        }
        return Times.micros(from) == Times.BEGIN
                ? "first version"
                : (parent.deleted() ? "deleted " : "version of ") + from.replaceFirst(" 00:00:00$", "");
    }

    private static @Nullable ChangedPart part(@Nullable String before, @Nullable String after) {
        if (before == null || after == null) {
            return null;
        }
        boolean folded = ValueGrid.Cell.of(before).folded() != null
                || ValueGrid.Cell.of(after).folded() != null;
        return folded ? ChangedPart.of(before, after) : null;
    }

    private Optional<Relationship> relationship(String column) {
        return entity.relationships().stream()
                .filter(relationship -> relationship.column().equals(column))
                .findFirst();
    }

    private String label(Relationship relationship) {
        return model.parentOf(relationship).title()
                + (relationship.role() == null ? "" : " (" + relationship.role() + ")");
    }

    private static @Nullable Scd unusual(Scd scd) {
        return scd == Scd.SCD2 ? null : scd;
    }
}
