package dev.varve.importworker.file;

import org.jspecify.annotations.Nullable;

/** Notices keys that arrive sorted, as most exports have them. Those can't repeat, so nothing need check it. */
final class KeyOrder {
    private String last = "";
    private boolean alphabetical = true;
    private boolean numerical = true;

    void add(@Nullable String key) {
        int order = key == null ? 0 : key.compareTo(last);
        alphabetical &= order > 0;
        numerical &= key != null && (key.length() == last.length() ? order > 0 : key.length() > last.length());
        last = key == null ? last : key;
    }

    boolean mayRepeat() {
        return !alphabetical && !numerical;
    }
}
