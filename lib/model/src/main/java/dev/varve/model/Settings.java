package dev.varve.model;

/** What holds for all entities. */
public record Settings(HashAlgorithm hashAlgorithm, boolean persistValidity, boolean resultViews) {
    public static final Settings DEFAULT = new Settings(HashAlgorithm.SHA1, true, true);

    public enum HashAlgorithm {
        MD5("MD5"),
        SHA1("SHA-1"),
        SHA256("SHA-256"),
        SHA512("SHA-512");

        private final String standardName;

        HashAlgorithm(String standardName) {
            this.standardName = standardName;
        }

        public String standardName() {
            return standardName;
        }
    }
}
