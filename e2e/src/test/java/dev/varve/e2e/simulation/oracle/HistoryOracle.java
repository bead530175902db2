package dev.varve.e2e.simulation.oracle;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptProperty;
import dev.varve.e2e.simulation.script.ScriptType;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Computes the tables that docs/history.md asks for. It shares no code with the product, and unlike the product it
 * computes everything from the beginning each time.
 */
public final class HistoryOracle {
    private static final LocalDateTime BEGINNING = LocalDateTime.of(1900, 1, 1, 0, 0);
    private static final LocalDateTime END = LocalDateTime.of(9999, 12, 31, 0, 0);

    private record EntityKey(String entity, long key) {}

    private final ScriptModel model;
    private final Map<EntityKey, NavigableMap<Integer, KeyStates.State>> states = new HashMap<>();

    /** The versions that a key's own observations start, by day, with their SCD2 values. */
    private final Map<EntityKey, NavigableMap<Integer, KeyStates.State>> own = new HashMap<>();

    /** The days on which a key's versions start, including those on which a parent's change splits a version. */
    private final Map<EntityKey, TreeSet<Integer>> starts = new HashMap<>();

    private HistoryOracle(SourceHistory history) {
        model = history.model();
        for (ScriptEntity entity : model.entities()) {
            for (long key : history.keys(entity.name())) {
                NavigableMap<Integer, KeyStates.State> byDay = KeyStates.of(history, entity, key);
                if (!byDay.isEmpty()) {
                    EntityKey member = new EntityKey(entity.name(), key);
                    states.put(member, byDay);
                    own.put(member, ownVersions(entity, byDay));
                    starts.put(member, new TreeSet<>(own.get(member).keySet()));
                }
            }
        }
        boolean grew = true;
        while (grew) {
            grew = false;
            for (EntityKey member : states.keySet()) {
                grew |= starts.get(member).addAll(passedDown(member));
            }
        }
    }

    /** By entity and business key, each key's versions in order. */
    public static Map<String, Map<Long, List<ExpectedVersion>>> tables(SourceHistory history) {
        HistoryOracle oracle = new HistoryOracle(history);
        Map<String, Map<Long, List<ExpectedVersion>>> tables = new HashMap<>();
        history.model().entities().forEach(entity -> tables.put(entity.name(), new TreeMap<>()));
        oracle.starts.forEach((member, days) -> tables.get(member.entity())
                .put(
                        member.key(),
                        days.stream().map(day -> oracle.version(member, day)).toList()));
        return tables;
    }

    private static NavigableMap<Integer, KeyStates.State> ownVersions(
            ScriptEntity entity, NavigableMap<Integer, KeyStates.State> byDay) {
        NavigableMap<Integer, KeyStates.State> versions = new TreeMap<>();
        byDay.forEach((day, state) -> {
            Map.Entry<Integer, KeyStates.State> open = versions.lastEntry();
            boolean starts = open == null || (entity.historized() && differs(entity, open.getValue(), state));
            versions.put(starts ? day : open.getKey(), state);
        });
        return versions;
    }

    /** Whether the new state starts a version. A property that is stated for the first time starts none. */
    private static boolean differs(ScriptEntity entity, KeyStates.State old, KeyStates.State state) {
        return old.deleted() != state.deleted()
                || entity.withScd(2).stream()
                        .filter(property -> old.values().containsKey(property.column()))
                        .anyMatch(
                                property -> !Objects.equals(text(value(property, old)), text(value(property, state))));
    }

    /** The days on which a parent that the key follows starts a version. */
    private List<Integer> passedDown(EntityKey member) {
        ScriptEntity entity = model.entity(member.entity());
        List<Integer> days = new ArrayList<>();
        own.get(member).forEach((since, state) -> {
            int until = Objects.requireNonNullElse(own.get(member).higherKey(since), Integer.MAX_VALUE);
            for (String parent : entity.parents()) {
                if (entity.property(parent).scd() == 2 && !entity.fact() && !state.deleted()) {
                    known(parent, state.values().get(parent))
                            .ifPresent(followed -> starts.get(followed).stream()
                                    .skip(1)
                                    .filter(day -> since < day && day < until)
                                    .forEach(days::add));
                }
            }
        });
        return days;
    }

    private ExpectedVersion version(EntityKey member, int since) {
        ScriptEntity entity = model.entity(member.entity());
        TreeSet<Integer> days = starts.get(member);
        Integer until = days.higher(since);
        boolean deleted = own.get(member).floorEntry(since).getValue().deleted();
        Map<String, @Nullable Object> row = new HashMap<>();
        entity.properties().forEach(property -> row.put(property.name(), valueIn(member, since, property)));
        LocalDateTime effective =
                entity.fact() ? moment(row.get(entity.property(ScriptEntity.DAY).name())) : Days.start(since);

        Map<String, @Nullable String> columns = new TreeMap<>();
        row.forEach((name, value) -> columns.put(name, text(value)));
        columns.put("id", text(member.key()));
        columns.put("bg_isdeleted", text(deleted));
        columns.put("bg_effectivetimestamp", text(effective == null ? Days.start(since) : effective));
        if (entity.historized()) {
            columns.put("bg_validfromtimestamp", text(since == days.first() ? BEGINNING : Days.start(since)));
            columns.put("bg_validtotimestamp", text(until == null ? END : Days.start(until)));
        }
        for (int scd = 1; scd <= 2; scd++) {
            if (entity.hashed() && !entity.withScd(scd).isEmpty()) {
                columns.put("bg_rowhashscd" + scd, hash(entity.withScd(scd), columns));
            }
        }

        Map<String, Optional<ExpectedVersion.Reference>> references = new TreeMap<>();
        for (String parent : entity.parents()) {
            ScriptProperty via = entity.property(parent);
            LocalDateTime at =
                    entity.fact() || via.scd() == 2 ? effective : via.scd() == 1 ? END : Days.start(days.first());
            references.put(
                    model.referenceColumn(parent),
                    known(parent, row.get(via.name()))
                            .filter(unused -> at != null)
                            .map(found -> validAt(found, at)));
        }
        List<@Nullable String> content = new ArrayList<>(List.of(ScriptType.text(deleted)));
        entity.withScd(2).forEach(property -> content.add(columns.get(property.name())));
        return new ExpectedVersion(
                member.key(), since, until == null ? Integer.MAX_VALUE : until, content, columns, references);
    }

    private @Nullable Object valueIn(EntityKey member, int since, ScriptProperty property) {
        NavigableMap<Integer, KeyStates.State> byDay = states.get(member);
        KeyStates.State state = switch (property.scd()) {
            case 2 -> own.get(member).floorEntry(since).getValue();
            case 1 -> byDay.lastEntry().getValue();
            default ->
                byDay.values().stream()
                        .filter(early -> early.values().containsKey(property.column()))
                        .findFirst()
                        .orElse(byDay.firstEntry().getValue());
        };
        return value(property, state);
    }

    private Optional<EntityKey> known(String entity, @Nullable Object key) {
        return Optional.ofNullable(key)
                .map(id -> new EntityKey(entity, (Long) id))
                .filter(states::containsKey);
    }

    private ExpectedVersion.Reference validAt(EntityKey member, LocalDateTime at) {
        long changes = starts.get(member).stream()
                .skip(1)
                .filter(day -> !Days.start(day).isAfter(at))
                .count();
        return new ExpectedVersion.Reference(member.entity(), member.key(), (int) changes);
    }

    private String hash(List<ScriptProperty> properties, Map<String, @Nullable String> columns) {
        String joined = properties.stream()
                .map(property -> Objects.requireNonNullElse(columns.get(property.name()), "_NULL_"))
                .collect(Collectors.joining("_"));
        try {
            MessageDigest digest =
                    MessageDigest.getInstance(model.hashAlgorithm().replace("sha", "SHA-"));
            return HexFormat.of().formatHex(digest.digest(joined.getBytes(UTF_16LE)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable Object value(ScriptProperty property, KeyStates.State state) {
        Object stated = state.values().get(property.column());
        return stated == null ? null : property.current(stated);
    }

    private static @Nullable LocalDateTime moment(@Nullable Object value) {
        return value == null ? null : (LocalDateTime) ScriptType.TIMESTAMP.widen(value);
    }

    private static @Nullable String text(@Nullable Object value) {
        return value == null ? null : ScriptType.text(value);
    }
}
