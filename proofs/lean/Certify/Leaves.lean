import Certify.Curves
import Certify.Minors
/-! # Rules for linear terms, for the best of several sets, and for curves known at whole loads -/
namespace Certify
variable {n S A B : Nat} {f g w : Nat → Rat}

/-! ## Unit demand -/

theorem TakesBest.matroidRank (best : TakesBest n f) (zero : f 0 = 0)
    (singles : ∀ i < n, f (2 ^ i) = 0 ∨ f (2 ^ i) = 1) : MatroidRank n f := by
  have values : ∀ S < 2 ^ n, f S = 0 ∨ f S = 1 := set_induction (.inl zero) fun S hS i hi _ ih => by
    have := best S hS _ (single_lt hi); have := singles i hi; clear best singles; grind
  exact matroidRank_of_singles (polymatroid_of_max zero best)
    (fun S hS => (values S hS).elim (⟨0, ·⟩) (⟨1, ·⟩)) fun i hi => by
      rcases singles i hi with e | e <;> rw [e] <;> decide

theorem unitDemand_takesBest (k : Nat) : TakesBest n (unitDemand w k) := fun A _ B _ => by
  induction k <;> simp only [unitDemand, Nat.testBit_or] <;> grind

/-- An item adds its value only if it is the best. -/
theorem TakesBest.attained (best : TakesBest n f) :
    ∀ S < 2 ^ n, f S = f 0 ∨ ∃ i < n, S.testBit i ∧ f S = f (2 ^ i) := by
  refine set_induction (.inl rfl) fun S hS i hi _ ih => ?_
  rw [best S hS _ (single_lt hi), Rat.max_def]
  split
  · exact .inr ⟨i, hi, by simp, rfl⟩
  · exact ih.imp id fun ⟨j, hj, has, e⟩ => ⟨j, hj, by simp [has], e⟩

/-! ## Linear terms -/

theorem weight_antitone (neg : ∀ i < n, w i ≤ 0) : Antitone n (weight n w) := fun A _ B _ =>
  sum_le fun i hi => by have := neg i hi; simp only [Nat.testBit_or]; grind

theorem weight_matroidRank (unit : ∀ i < n, w i = 0 ∨ w i = 1) : MatroidRank n (weight n w) := by
  refine matroidRank_of_singles (weight_polymatroid fun i hi => by grind) ?_
    fun i hi => by rw [weight_single hi]; grind
  refine set_induction ⟨0, weight_empty⟩ fun S _ i hi new ⟨k, e⟩ => ?_
  rw [weight_insert hi new, e]
  rcases unit i hi with e | e <;> rw [e]
  · exact ⟨k, Rat.add_zero _⟩
  · exact ⟨k + 1, (Rat.intCast_add k 1).symm⟩

/-- No item but `j` has a weight. -/
theorem weight_takesBest {j : Nat} (pos : 0 ≤ w j) (only : ∀ i < n, i ≠ j → w i = 0) :
    TakesBest n (weight n w) := by
  have value : ∀ S, ∀ k ≤ n, weight k w S = if j < k ∧ S.testBit j then w j else 0 := by
    intro S k
    induction k with
    | zero => simp [weight, sum]
    | succ k ih => intro hk; have := only k hk; simp only [weight, sum] at *; grind
  intro A _ B _
  simp only [value _ n (Nat.le_refl n), Nat.testBit_or]
  clear value only; grind

/-! ## The best of several sets -/

/-- The greatest of 0 and the weights of the listed sets that lie inside `S`. -/
def bestSet : List (Rat × Nat) → Nat → Rat
  | [], _ => 0
  | (c, T) :: rest, S => if S &&& T = T then max (bestSet rest S) c else bestSet rest S

variable {sets : List (Rat × Nat)}

theorem bestSet_nonneg : 0 ≤ bestSet sets S := by induction sets <;> simp only [bestSet] <;> grind

theorem bestSet_monotone : Monotone n (bestSet sets) := fun A _ B _ => by
  have grows : ∀ T, A &&& T = T → (A ||| B) &&& T = T := fun T => by
    simp only [Nat.eq_iff_testBit_eq, Nat.testBit_and, Nat.testBit_or]; grind
  induction sets with
  | nil => exact Rat.le_refl
  | cons p rest ih => have := grows p.2; simp only [bestSet]; clear grows; grind only [= Rat.max_def]

theorem holds_single (S i : Nat) : S &&& 2 ^ i = 2 ^ i ↔ S.testBit i := by
  refine ⟨fun e => by simpa using congrArg (·.testBit i) e, fun has => by itemwise⟩

theorem bestSet_takesBest (small : ∀ p ∈ sets, p.1 = 0 ∨ p.2 = 0 ∨ ∃ i, p.2 = 2 ^ i) :
    TakesBest n (bestSet sets) := fun A _ B _ => by
  induction sets with
  | nil => simp only [bestSet]; decide
  | cons p rest ih =>
    rw [List.forall_mem_cons] at small
    have := And.intro (@bestSet_nonneg A rest) (@bestSet_nonneg B rest)
    rcases small.1 with e | e | ⟨i, e⟩ <;>
      simp only [bestSet, ih small.2, e, holds_single, Nat.testBit_or, Nat.and_zero] <;>
      clear ih small e <;> grind (splits := 30) only [= Rat.max_def]

theorem bestSet_matroidRank (units : ∀ p ∈ sets, p.1 = 0 ∨ p.1 = 1 ∧ ∃ i, p.2 = 2 ^ i) :
    MatroidRank n (bestSet sets) := by
  have values : ∀ S, bestSet sets S = 0 ∨ bestSet sets S = 1 ∧ S ≠ 0 := fun S => by
    induction sets with
    | nil => exact .inl rfl
    | cons p rest ih =>
      rw [List.forall_mem_cons] at units
      have := ih units.2
      rcases units.1 with e | ⟨e, i, single⟩
      · simp only [bestSet, e]; clear ih units; grind
      · have := Nat.zero_testBit i
        simp only [bestSet, e, single, holds_single]; clear ih units; grind
  exact (bestSet_takesBest fun p mem => (units p mem).imp id (.inr ·.2)).matroidRank
    (by simpa using values 0) fun i _ => (values _).imp id (·.1)

/-! ## Curves -/

variable {v : Nat → Nat} {φ : Nat → Rat}

theorem load_empty : load v 0 n = 0 := by induction n <;> simp [load, *]

theorem load_le (inside : ∀ i < n, A.testBit i → B.testBit i) : load v A n ≤ load v B n := by
  induction n with
  | zero => exact Nat.le_refl _
  | succ n ih => have := ih fun i hi => inside i (by omega); have := inside n; simp only [load]; grind

/-- So a curve that is never negative up to the total gives a function that is never negative. -/
theorem load_le_total (v : Nat → Nat) (S n : Nat) : load v S n ≤ load v (2 ^ n - 1) n :=
  load_le fun i hi _ => by simpa using hi

theorem load_modular (v : Nat → Nat) (A B n : Nat) :
    load v (A ||| B) n + load v (A &&& B) n = load v A n + load v B n := by
  induction n <;> simp only [load, Nat.testBit_or, Nat.testBit_and] <;> grind

theorem load_cast : (load v S n : Rat) = weight n (fun i => v i) S := by
  induction n with
  | zero => rfl
  | succ n ih => simp only [load, Rat.natCast_add, ih, weight, sum]; split <;> rfl

theorem rises_of_steps {total : Nat} (steps : ∀ x < total, φ x ≤ φ (x + 1)) {x y : Nat} (le : x ≤ y)
    (top : y ≤ total) : φ x ≤ φ y := by
  induction le with
  | refl => exact Rat.le_refl
  | step _ ih => exact Rat.le_trans (ih (by omega)) (steps _ top)

theorem monotone_of_steps (steps : ∀ x < load v (2 ^ n - 1) n, φ x ≤ φ (x + 1)) :
    Monotone n fun S => φ (load v S n) := fun _ _ _ _ =>
  rises_of_steps steps (load_le fun i _ has => by simp [has]) (load_le_total ..)

theorem antitone_of_steps (steps : ∀ x < load v (2 ^ n - 1) n, φ (x + 1) ≤ φ x) :
    Antitone n fun S => φ (load v S n) :=
  antitone_iff.2 (monotone_of_steps (φ := (-φ ·)) fun x hx => Rat.neg_le_neg (steps x hx))

/-- The curve rises, and no step exceeds its average so far. -/
theorem xos_of_steps (zero : φ 0 = 0) (rises : ∀ x < load v (2 ^ n - 1) n, φ x ≤ φ (x + 1))
    (slows : ∀ x < load v (2 ^ n - 1) n, x * (φ (x + 1) - φ x) ≤ φ x) : XOS n fun S => φ (load v S n) := by
  have pos := fun {x} (hx : x ≤ load v (2 ^ n - 1) n) => zero ▸ rises_of_steps rises (Nat.zero_le x) hx
  have chord : ∀ {x y : Nat} (r : Rat), x ≤ y → y ≤ load v (2 ^ n - 1) n → r * y ≤ φ y → r * x ≤ φ x :=
    fun {x y} r le => by
    induction le with
    | refl => exact fun _ => id
    | @step y _ ih =>
      refine fun top under => ih (by omega)
        (Rat.le_of_mul_le_mul_left (c := (y + 1 : Nat)) ?_ (Rat.natCast_pos.2 (by omega)))
      have := And.intro (slows y top) (Rat.mul_le_mul_of_nonneg_left under (Rat.natCast_nonneg (a := y)))
      simp only [Nat.succ_eq_add_one, Rat.natCast_add, Rat.natCast_ofNat] at this ⊢
      clear ih pos slows rises under; grind only
  refine xos_of_supports fun S _ => ?_
  obtain ⟨r, hr, tight⟩ : ∃ r : Rat, 0 ≤ r ∧ r * load v S n = φ (load v S n) := by
    by_cases flat : load v S n = 0
    · exact ⟨0, Rat.le_refl, by simp [flat, zero]⟩
    have large := Rat.natCast_pos.2 (Nat.pos_of_ne_zero flat)
    have e := Rat.div_mul_cancel (a := φ (load v S n)) (Rat.ne_of_gt large)
    exact ⟨_, Rat.le_of_mul_le_mul_right (by simpa [e] using pos (load_le_total v S n)) large, e⟩
  have clause : ∀ T, weight n (fun i => r * if S.testBit i then (v i : Rat) else 0) T = r * load v (T &&& S) n :=
    fun T => by
    simp only [load_cast, weight, ← sum_mul]
    exact sum_congr fun i _ => by cases has : T.testBit i <;> simp [has]
  refine ⟨_, fun i _ => Rat.mul_nonneg hr ?_, (clause S).trans (by simp [tight]), fun T _ => clause T ▸ ?_⟩
  · split <;> simp [Rat.natCast_nonneg]
  · exact Rat.le_trans (chord r (load_le fun i _ => by simp) (load_le_total v S n) (tight ▸ Rat.le_refl))
      (rises_of_steps rises (load_le fun i _ => by simp +contextual) (load_le_total v T n))

theorem takesBest_of_steps (rises : φ 0 ≤ φ 1) (flat : ∀ x, 1 ≤ x → x ≤ load v (2 ^ n - 1) n → φ x = φ 1) :
    TakesBest n fun S => φ (load v S n) := fun A _ B _ => by
  have value := fun S => (flat (load v S n) · (load_le_total ..))
  have := And.intro (value A) (And.intro (value B) (value (A ||| B)))
  have := load_modular v A B n
  have : load v (A &&& B) n ≤ load v A n := load_le fun i _ => by simp +contextual
  have : load v (A &&& B) n ≤ load v B n := load_le fun i _ => by simp +contextual
  clear value flat
  dsimp only
  generalize load v A n = a, load v B n = b, load v (A ||| B) n = u at *
  by_cases a = 0 <;> by_cases b = 0 <;> grind

/-- The number of items of `S`. -/
def size (n S : Nat) : Nat := load (fun _ => 1) S n

theorem size_cast : (size n S : Rat) = weight n (fun _ => 1) S := load_cast

theorem size_single {i : Nat} (hi : i < n) : size n (2 ^ i) = 1 :=
  Rat.natCast_inj.1 (size_cast.trans (weight_single hi))

theorem size_insert {i : Nat} (hi : i < n) (new : S.testBit i = false) : size n (S ||| 2 ^ i) = size n S + 1 :=
  Rat.natCast_inj.1 (by rw [size_cast, weight_insert hi new, Rat.natCast_add, size_cast]; rfl)

theorem size_prefix {k : Nat} (hk : k ≤ n) : size n (2 ^ k - 1) = k := by
  have : ∀ n, load (fun _ => 1) (2 ^ k - 1) n = min k n := fun n => by
    induction n <;> simp only [load, Nat.testBit_two_pow_sub_one] <;> grind
  exact (this n).trans (Nat.min_eq_left hk)

theorem size_full : size n (2 ^ n - 1) = n := size_prefix (Nat.le_refl n)

theorem size_le (n S : Nat) : size n S ≤ n := Nat.le_trans (load_le_total ..) (Nat.le_of_eq size_full)

theorem matroidRank_of_steps (zero : φ 0 = 0) (units : ∀ x < n, φ (x + 1) = φ x ∨ φ (x + 1) = φ x + 1)
    (concave : ∀ x, x + 2 ≤ n → φ (x + 2) + φ x ≤ φ (x + 1) + φ (x + 1)) :
    MatroidRank n fun S => φ (size n S) := by
  have total : load (fun _ => 1) (2 ^ n - 1) n = n := size_full
  have whole : ∀ x ≤ n, ∃ k : Int, φ x = k := fun x => by
    induction x with
    | zero => exact fun _ => ⟨0, zero⟩
    | succ x ih =>
      intro hx
      obtain ⟨k, e⟩ := ih (by omega)
      exact (units x hx).elim (⟨k, ·.trans e⟩) fun up => ⟨k + 1, by rw [up, e, Rat.intCast_add]; rfl⟩
  refine matroidRank_of_singles ⟨⟨by simp only [size, load_empty, zero], monotone_of_steps fun x hx => ?_⟩,
    submodular_of_steps _ fun x hx => concave x (by omega)⟩ (fun S _ => whole _ (size_le ..)) fun i hi => ?_
  · have := units x (by omega); clear units concave whole; grind
  · have := units 0 (by omega); rw [size_single hi]; clear units concave whole; grind

end Certify
