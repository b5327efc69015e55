package dev.tidemark.job.records;

/** A record of one of the output topics. Its components are its fields, in order. */
public sealed interface JobRecord
    permits SeriesRecord, DecisionRecord, RuleBankRecord, AllocationRecord, RejectedRecord {}
