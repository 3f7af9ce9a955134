package io.serac.cache;

/** What a region holds, as the {@link Worth} of its entries at first and once they have been asked for again. */
enum RegionKind {
    DATA(Worth.DATA, Worth.DATA),
    DERIVED(Worth.DERIVED, Worth.REUSED),
    SPECULATIVE(Worth.DATA, Worth.REUSED);

    private final Worth first;
    private final Worth again;

    RegionKind(Worth first, Worth again) {
        this.first = first;
        this.again = again;
    }

    Worth worth(boolean askedForAgain) {
        return askedForAgain ? again : first;
    }
}
