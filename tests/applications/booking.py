"""A Streamlit application. It writes each booking to the file that its one argument names."""

import json
import sys
from pathlib import Path

import streamlit as st

st.title("Booking")
name = st.text_input("Name")
seats = st.slider("Seats", 0, 100, 2)
size = st.select_slider("Size", ["Small", "Medium", "Large"])
town = st.selectbox("Town", ["Lima", "Lisbon", "Lyon"])
extras = st.multiselect("Extras", ["Lunch", "Parking", "Towels"])
agreed = st.checkbox("I agree")
notes = st.file_uploader("Notes")
if st.button("Book"):
    if agreed:
        booking = [name, seats, size, town, extras, notes.read().decode() if notes else None]
        Path(sys.argv[1]).write_text(json.dumps(booking))
        st.success("Booked")
    else:
        st.error("You must agree first")
st.dataframe({"Bird": [f"Bird {n}" for n in range(60)], "Count": list(range(60))})
