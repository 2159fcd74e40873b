-- +goose Up

-- Lists the few endpoints that are disabled or paused, by when they stopped.
CREATE INDEX endpoints_stopped ON endpoints ((CASE WHEN disabled_at > paused_at THEN disabled_at ELSE paused_at END))
    WHERE deleted_at = 0 AND (disabled_reason <> '' OR paused_at > 0);
