"""The homework's solutions, against answers worked out from each question's statement by another route."""
