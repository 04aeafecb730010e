CREATE OR REPLACE VIEW skill._events AS
SELECT
    number,
    event
FROM skill._lives()
-- Where no row names an event, one quick look spares working out the questions again.
WHERE EXISTS (
        SELECT FROM skill._host_rows() AS h
        WHERE h.event IS NOT NULL
    );

COMMENT ON VIEW skill._events IS 'The events of questions, to be left-joined by number.';
